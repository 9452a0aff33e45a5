package dev.memgate.admin.setup;

import dev.memgate.database.DatabaseSettings;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.identity.SignInLinks;
import dev.memgate.settings.LogSettings;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** With no identity provider, each start shows the first admin the way in, until somebody has taken it. */
@Component
@RequiredArgsConstructor
@Slf4j
class AdminLinkNotice {

    private final ProviderSettings provider;
    private final DatabaseSettings database;
    private final LogSettings logs;
    private final SignInLinks links;

    @EventListener(ApplicationStartedEvent.class)
    void print() {
        if (provider.isConfigured()) {
            return;
        }
        links.awaitsFirstAdmin()
                .flatMap(awaits -> awaits ? notice() : Mono.empty())
                .blockOptional()
                .ifPresent(notice -> System.out.printf("%n%s%n%n", notice));
    }

    /** A server prints only how to get a link, since whoever reads its collected logs could use one. */
    private Mono<String> notice() {
        if (database.url() != null || logs.isCollected()) {
            log.info("For a link that signs in as the administrator, run: java -jar memgate.jar admin-link");
            return Mono.empty();
        }
        return links.forAdministrator()
                .map("Sign in as the administrator with this link. It works once, within an hour.%n%n%s"::formatted);
    }
}
