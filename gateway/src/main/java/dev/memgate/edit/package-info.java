/** Changes what is already stored: patches, corrections, deletes and forgetting. */
@NullMarked
package dev.memgate.edit;

import org.jspecify.annotations.NullMarked;
