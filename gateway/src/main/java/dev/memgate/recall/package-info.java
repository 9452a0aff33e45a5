/** Searches, profiles, lists and documents, put together from what the reader lets through. */
@NullMarked
package dev.memgate.recall;

import org.jspecify.annotations.NullMarked;
