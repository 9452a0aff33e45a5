/**
 * Keeps secrets and private words out of memory, and recalled text in its place. Pure, and linear in the input.
 *
 * <p>The secret guard reads a plain view of the text and replaces the secret in the original, so all that surrounds it
 * is kept exactly. The view sees through terminal codes, up to six layers of escaping, full-width and zero-width
 * characters, and the line prefixes of diffs, grep and logs. A team's patterns are tried on both the view and the
 * original.
 *
 * <p>A secret with no shape of its own is found by its name, and the syntax that gives the name a value also says where
 * the value ends. The less certain the name or the syntax, the more the value must itself look like a secret.
 * Variables, paths, placeholders and the values of names such as {@code password_file} stay.
 *
 * <p>Tags and ids are judged by a smaller set of rules that must never change, so that what was stored under a name is
 * always found by it. What a team's own patterns found is audited only for writes to a shared side, or an owner could
 * guess at private text with them.
 */
@NullMarked
package dev.memgate.guard;

import org.jspecify.annotations.NullMarked;
