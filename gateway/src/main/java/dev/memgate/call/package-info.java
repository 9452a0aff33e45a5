/** The steps that every call takes, whatever its door. Start at {@link dev.memgate.call.CallPath}. */
@NullMarked
package dev.memgate.call;

import org.jspecify.annotations.NullMarked;
