package dev.memgate.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.TagResolution;
import dev.memgate.team.Membership;
import dev.memgate.team.Role;
import dev.memgate.team.Team;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * What a policy, saved or not, does with the tags that a team uses. It asks {@link TagResolution} about each, as a call
 * does, so the database cannot page these lists. {@link TagUses} bounds how many tags are read for each member.
 */
@Component
@RequiredArgsConstructor
public class TagReports {

    private static final int TAGS_NAMED = 10;
    private static final int MEMBERS_NAMED = 20;
    private static final Comparator<Path> BY_POOLS =
            Comparator.comparing(Path::from).thenComparing(Path::to).thenComparingInt(Path::rule);

    public record UnpinnedTag(
            String tag, long reads, long writes, Instant lastUsedAt, int memberCount, List<NamedMember> members) {}

    /** Tags whose writes would go to another pool. Their members gain one, and lose the other unless it is still read. */
    public record Move(
            @JsonUnwrapped Path path, List<String> tags, int tagCount, List<NamedMember> members, int memberCount) {}

    /** The notes and transcripts say to which side each goes. */
    public record Explanation(
            String tag,
            int rule,
            String pool,
            boolean shared,
            String notes,
            String transcripts,
            List<PoolRule> reads) {}

    public record PoolRule(String pool, int rule) {}

    public record Path(String from, String to, int rule, boolean fromStillRead) {}

    private final TagUses uses;
    private final DatabaseClient database;

    /** The most widely used first. */
    public Flux<UnpinnedTag> unpinned(Team team, Policy policy) {
        return uses.besidesRepositories(team)
                .filter(use -> use.under(policy).isUnpinned())
                .collect(Collectors.groupingBy(TagUses.Use::tag))
                .flatMapIterable(Map::values)
                .map(TagReports::unpinned)
                .sort(Comparator.comparing(UnpinnedTag::memberCount, Comparator.reverseOrder())
                        .thenComparing(UnpinnedTag::tag));
    }

    /** Those that touch the most members first. */
    public Flux<Move> moves(Team team, Policy before, Policy after) {
        return uses.in(team)
                .collectList()
                // A policy may hold very many pins, and each tag is looked for in all of them.
                .publishOn(Schedulers.boundedElastic())
                .map(all -> all.stream().collect(Collectors.groupingBy(use -> path(use, before, after))))
                .flatMapIterable(Map::entrySet)
                .filter(same -> !same.getKey().from().equals(same.getKey().to()))
                .map(same -> move(same.getKey(), same.getValue()))
                .sort(Comparator.comparingInt(Move::memberCount).reversed().thenComparing(Move::path, BY_POOLS));
    }

    public Mono<Explanation> explain(Membership member, Policy policy, String tag) {
        UUID id = member.member().id();
        return database.sql(
                        "SELECT repository_tag FROM tag_link WHERE team_id = :team AND member_id = :id AND tag = :tag")
                .bindValues(Map.of("team", member.team().id(), "id", id, "tag", tag))
                .mapValue(String.class)
                .one()
                .singleOptional()
                .map(link -> TagResolution.forReading(id, policy, tag, link.orElse(null)))
                .map(reads -> explain(member.role(), policy, reads));
    }

    private static Explanation explain(Role role, Policy policy, List<TagResolution> reads) {
        TagResolution written = reads.get(0);
        boolean shared = written.pool().isShared();
        String notes = !shared ? "private" : role == Role.READER ? "refused" : "shared";
        String transcripts = policy.sharedCaptures() && !notes.equals("shared") ? "private" : policy.captures();
        List<PoolRule> rules = reads.stream()
                .map(read -> new PoolRule(read.pool().label(), read.rule()))
                .toList();
        return new Explanation(
                written.tag(), written.rule(), written.pool().label(), shared, notes, transcripts, rules);
    }

    private static Path path(TagUses.Use use, Policy before, Policy after) {
        PoolName from = use.under(before).pool();
        List<TagResolution> reads = TagResolution.forReading(use.member().id(), after, use.tag(), use.link());
        boolean stillRead = reads.stream().anyMatch(read -> read.pool().equals(from));
        return new Path(from.label(), reads.get(0).pool().label(), reads.get(0).rule(), stillRead);
    }

    private static Move move(Path path, List<TagUses.Use> uses) {
        List<String> tags =
                uses.stream().map(TagUses.Use::tag).distinct().sorted().toList();
        List<NamedMember> members =
                uses.stream().map(TagUses.Use::member).distinct().toList();
        return new Move(path, first(tags, TAGS_NAMED), tags.size(), first(members, MEMBERS_NAMED), members.size());
    }

    private static UnpinnedTag unpinned(List<TagUses.Use> same) {
        long reads = same.stream().mapToLong(TagUses.Use::reads).sum();
        long writes = same.stream().mapToLong(TagUses.Use::writes).sum();
        Instant last =
                Collections.max(same.stream().map(TagUses.Use::lastUsedAt).toList());
        List<NamedMember> members = same.stream().map(TagUses.Use::member).toList();
        return new UnpinnedTag(same.get(0).tag(), reads, writes, last, same.size(), first(members, MEMBERS_NAMED));
    }

    private static <T> List<T> first(List<T> items, int most) {
        return items.subList(0, Math.min(most, items.size()));
    }
}
