/**
 * Takes new writes, and has each on disk before it is acknowledged.
 *
 * <p>A resent write is stored once: always if it has a capture id, for ten minutes if it is marked as a retry, and
 * otherwise for ten seconds, because people do repeat themselves. Of a conversation that is sent whole again, a turn
 * counts as stored only together with all the turns before it.
 */
@NullMarked
package dev.memgate.capture;

import org.jspecify.annotations.NullMarked;
