package dev.memgate.admin.setup;

import dev.memgate.admin.AdminSettings;
import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.database.DatabaseSettings;
import dev.memgate.http.PublicUrl;
import dev.memgate.identity.PluginSettings;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.identity.Token;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.Tokens;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PolicyAuthor;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.pool.PolicyHistory;
import dev.memgate.settings.LogSettings;
import dev.memgate.team.Members;
import dev.memgate.team.Membership;
import dev.memgate.team.Role;
import dev.memgate.team.Roles;
import dev.memgate.team.TeamActors;
import dev.memgate.team.Teams;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Gives a gateway that nobody has configured a team and a token, so that it can be tried at once. */
@Component
@RequiredArgsConstructor
class FirstRun {

    private static final String TEAM = "default";
    private static final String ANY = "any";

    private final TeamsSettings teamsFile;
    private final AdminSettings admin;
    private final ProviderSettings provider;
    private final DatabaseSettings database;
    private final LogSettings logs;
    private final Teams teams;
    private final Members members;
    private final Roles roles;
    private final Policies policies;
    private final PolicyHistory history;
    private final Tokens tokens;
    private final AuditLog audit;
    private final TransactionalOperator transactions;
    private final PublicUrl publicUrl;

    /** Waits for the server to listen: a start that fails must not use up the one showing of the token. */
    @EventListener(ApplicationStartedEvent.class)
    @Order(0)
    void run() {
        // The last three mark a server, whose standard output is collected as logs.
        boolean configured = teamsFile.file() != null
                || admin.token() != null
                || provider.isConfigured()
                || database.url() != null
                || logs.isCollected()
                || !publicUrl.isLoopback();
        if (configured) {
            return;
        }
        teams.lockAll()
                .then(teams.all().hasElements())
                .flatMap(any -> any ? Mono.empty() : firstToken())
                .as(transactions::transactional)
                .blockOptional()
                // Not through the log, which is for shipping elsewhere.
                .ifPresent(issued -> System.out.println(welcome(issued)));
    }

    private Mono<Token.Issued> firstToken() {
        return teams.ensure(TEAM)
                .delayUntil(team -> policies.put(team.id(), PolicyFormat.DEFAULT, PolicyAuthor.ADMIN))
                .delayUntil(team -> history.keepCurrent(team.id(), "first run"))
                .flatMap(team -> members.administrator().flatMap(owner -> roles.grant(team, owner.id(), Role.OWNER)))
                .flatMap(owner ->
                        tokens.issue(owner, TokenTerms.of(ANY, ANY)).delayUntil(issued -> record(owner, issued)));
    }

    private Mono<Void> record(Membership owner, Token.Issued issued) {
        var details = Map.of("member", owner.member().name(), "cli", ANY, "machine", ANY);
        AuditActor actor = TeamActors.of(owner.team(), null, "first run");
        return audit.recordInTransaction(AuditEvent.ofBackgroundChange(actor, "token.issue", issued.id(), details));
    }

    private String welcome(Token.Issued issued) {
        return """

                Memgate made the team "%s" and a token for it. The token is shown only this once.
                To try it, set all of these in one terminal; a plugin calls the Supermemory cloud for any address left out.
                To set up your agents for good, sign in and run: npx %s/connect.tgz

                %s
                %s
                """.formatted(
                        TEAM,
                        publicUrl.origin(),
                        String.join("\n", PluginSettings.addresses(publicUrl.origin())),
                        String.join("\n", PluginSettings.keys(issued.secret())));
    }
}
