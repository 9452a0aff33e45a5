/** The store in the gateway's own database: search by words and meaning over chunks, each of which also serves as a memory. */
@NullMarked
package dev.memgate.store.local;

import org.jspecify.annotations.NullMarked;
