package dev.memgate.guard;

/** How a value was given to its name. The less certain that is, the more the value must itself look like a secret. */
enum ValueWording {
    /** In quotes or an element, where nothing but a placeholder is harmless. */
    LITERAL,
    /** Without quotes, where a word stands for itself, as in a shell. */
    WORD,
    /** Without quotes, where a word may be a variable or a type. */
    EXPRESSION,
    /** Near the name in a sentence, a call or a table. */
    MENTIONED
}
