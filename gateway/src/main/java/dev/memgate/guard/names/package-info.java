/**
 * The rules that decide whether a tag or a custom id is stored as a hash. They must never change, unlike the rules for text:
 * what was stored under a name is found only as long as that name gets the same answer.
 */
@NullMarked
package dev.memgate.guard.names;

import org.jspecify.annotations.NullMarked;
