/** Who may read, write and change what. */
@NullMarked
package dev.memgate.access;

import org.jspecify.annotations.NullMarked;
