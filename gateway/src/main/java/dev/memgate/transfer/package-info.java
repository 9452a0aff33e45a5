/** Brings memories in from elsewhere: imported files, and namespaces that an upstream held before the gateway came. */
@NullMarked
package dev.memgate.transfer;

import org.jspecify.annotations.NullMarked;
