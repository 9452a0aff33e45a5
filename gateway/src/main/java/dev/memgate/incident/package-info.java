/** Who wrote a memory, who received it, and how to take it back. */
@NullMarked
package dev.memgate.incident;

import org.jspecify.annotations.NullMarked;
