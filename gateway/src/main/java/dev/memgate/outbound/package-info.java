/** How every HTTP call leaves the gateway: through the company's proxy, and trusting its certificate authority. */
@NullMarked
package dev.memgate.outbound;

import org.jspecify.annotations.NullMarked;
