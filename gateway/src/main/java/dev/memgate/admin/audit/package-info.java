/** The routes that search, export and verify the audit log. */
@NullMarked
package dev.memgate.admin.audit;

import org.jspecify.annotations.NullMarked;
