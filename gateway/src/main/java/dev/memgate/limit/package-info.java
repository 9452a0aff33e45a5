/**
 * How often members and teams may recall, and how an upstream key's requests are shared among them.
 *
 * <p>Within a lane of a key's budget, a team may hold at most four times what is still free. So one team can take four
 * fifths, and the next still finds room. The same rule holds for a member within the team's share.
 */
@NullMarked
package dev.memgate.limit;

import org.jspecify.annotations.NullMarked;
