/**
 * Who may read, write and change what. A teammate cannot get a private transcript, for four reasons:
 *
 * <ol>
 *   <li>Text is kept on sides, each a namespace of its own that is either the team's or one member's. A side never
 *       changes hands, and a document never changes sides.
 *   <li>{@link dev.memgate.access.WritableSides} makes every right to write. New text reaches a shared side, as a write
 *       or as a change, only if {@link dev.memgate.access.AccessRules#share} says so. It never does for a transcript
 *       while the policy keeps them private, nor for anything under the custom id of one that ever was.
 *   <li>{@link dev.memgate.access.GuardedReader} is the only class that can ask a store or the outbox for text, and
 *       {@link dev.memgate.access.DocumentFinder} the only one that looks up a member's documents. To get a side's text
 *       from either takes a {@link dev.memgate.access.ReadGrant}.
 *   <li>A grant is made only if {@link dev.memgate.access.AccessRules#read} says so. For a private side that is its
 *       member, or an admin whose look has been put on that member's record.
 * </ol>
 *
 * <p>Namespaces from before the gateway are no side until an admin adopts them. The reader gives out of those only what no
 * client marked as personal, for an admin to copy.
 *
 * <p>{@code ArchitectureTest} fails the build for code that goes around any of these classes.
 */
@NullMarked
package dev.memgate.access;

import org.jspecify.annotations.NullMarked;
