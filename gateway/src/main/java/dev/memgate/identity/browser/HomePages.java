package dev.memgate.identity.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.team.Member;
import dev.memgate.team.Roles;
import java.time.Duration;
import lombok.RequiredArgsConstructor;
import org.springframework.http.CacheControl;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The root of the origin, which leads each visitor on, and the stylesheet of the sign-in pages. */
@RestController
@RequiredArgsConstructor
class HomePages {

    private final PageServer pages;
    private final PageTemplates templates;
    private final SignInEntrance entrance;
    private final Roles roles;

    @GetMapping(SignInEntrance.HOME)
    Mono<Void> home(ServerWebExchange exchange) {
        return pages.serve(exchange, "account.get", this::leadOn);
    }

    private Mono<BrowserReply> leadOn(BrowserRequest visit) {
        Member person = visit.visitor();
        if (person == null) {
            return Mono.just(BrowserReply.redirect("/auth/sign-in"));
        }
        return roles.of(person.id())
                .map(held ->
                        held.summary().isEmpty() ? entrance.noTeam(person) : BrowserReply.redirect(SignInEntrance.UI));
    }

    @GetMapping("/auth/style.css")
    ResponseEntity<String> style() {
        return ResponseEntity.ok()
                .contentType(new MediaType("text", "css", UTF_8))
                .cacheControl(CacheControl.maxAge(Duration.ofHours(1)))
                .body(templates.file("style.css"));
    }
}
