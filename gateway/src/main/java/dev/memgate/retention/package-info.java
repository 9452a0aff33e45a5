/** How long text stays: expiry by a team's policy, and the legal holds that stop it. */
@NullMarked
package dev.memgate.retention;

import org.jspecify.annotations.NullMarked;
