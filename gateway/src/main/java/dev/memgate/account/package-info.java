/** What a token does about itself: linking its checkouts, and renewing or revoking itself. */
@NullMarked
package dev.memgate.account;

import org.jspecify.annotations.NullMarked;
