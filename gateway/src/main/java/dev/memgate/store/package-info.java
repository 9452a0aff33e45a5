/** Where pools live. A store is read through {@link dev.memgate.store.StoreReader} and changed only by the outbox. */
@NullMarked
package dev.memgate.store;

import org.jspecify.annotations.NullMarked;
