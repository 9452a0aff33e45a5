/** Team policies, and the pools and sides that tags lead to. */
@NullMarked
package dev.memgate.pool;

import org.jspecify.annotations.NullMarked;
