/** Memgate: the company endpoint for agent memory. {@code docs/development.md} maps the packages. */
@NullMarked
package dev.memgate;

import org.jspecify.annotations.NullMarked;
