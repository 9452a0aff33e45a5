package dev.memgate.limit;

/** A kind of call that has a rate limit because it can add to the audit log. Recalls have {@link RecallLimits}. */
public enum CallRate {
    CHANGE("changes"),
    /** A change that turned out to concern no pool, as an update of settings does. */
    EMPTY_CHANGE("changes that change nothing"),
    API_CALL("calls to the admin API");

    final String plural;

    CallRate(String plural) {
        this.plural = plural;
    }

    long perMinute(RateSettings settings) {
        return switch (this) {
            case CHANGE -> settings.changesPerMinute();
            case EMPTY_CHANGE -> Math.max(1, settings.changesPerMinute() / 50);
            case API_CALL -> settings.apiCallsPerMinute();
        };
    }
}
