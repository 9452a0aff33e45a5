/** The routes that say how the gateway and its deliveries are doing. */
@NullMarked
package dev.memgate.admin.report;

import org.jspecify.annotations.NullMarked;
