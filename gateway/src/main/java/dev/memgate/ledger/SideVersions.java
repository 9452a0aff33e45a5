package dev.memgate.ledger;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;

/** Counts the changes to each side, by any replica, so that a cache can tell what is out of date. */
@Component
@RequiredArgsConstructor
public class SideVersions {

    private final ChangeFeed feed;

    public void changed(long sideId) {
        feed.hint(ChangeTopic.SIDE_CONTENTS, sideId);
    }
}
