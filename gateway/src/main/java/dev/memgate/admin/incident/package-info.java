/** The routes that trace, quarantine, sweep and purge. */
@NullMarked
package dev.memgate.admin.incident;

import org.jspecify.annotations.NullMarked;
