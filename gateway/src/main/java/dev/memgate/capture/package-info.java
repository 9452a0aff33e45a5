/** Takes new writes, and has each on disk before it is acknowledged. */
@NullMarked
package dev.memgate.capture;

import org.jspecify.annotations.NullMarked;
