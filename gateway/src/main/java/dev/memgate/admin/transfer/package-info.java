/** The routes that import, adopt, copy and move memories. */
@NullMarked
package dev.memgate.admin.transfer;

import org.jspecify.annotations.NullMarked;
