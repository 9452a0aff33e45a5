/** The routes for pools and the memories in them. */
@NullMarked
package dev.memgate.admin.pool;

import org.jspecify.annotations.NullMarked;
