/** Reads namespaces that an upstream held before the gateway came, as if the gateway had written them. */
@NullMarked
package dev.memgate.store.adopted;

import org.jspecify.annotations.NullMarked;
