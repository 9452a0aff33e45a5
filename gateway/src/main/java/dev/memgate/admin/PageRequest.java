package dev.memgate.admin;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.database.PageRange;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** The stretch of a list that a request asks for with {@code cursor} and {@code limit}. */
public record PageRequest(int offset, int limit) {

    public static final int DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 500;
    private static final int MAX_TEXT_LENGTH = 600;
    private static final Pattern CURSOR = Pattern.compile("[0-9]{1,9}");

    /** Refuses any key but the two and the filters. */
    public static PageRequest of(JsonFields query, String... filters) {
        return of(only(query, filters), DEFAULT_LIMIT);
    }

    public static JsonFields only(JsonFields query, String... filters) {
        return query.only(
                Stream.concat(Stream.of("cursor", "limit"), Stream.of(filters)).toArray(String[]::new));
    }

    public static int limit(JsonFields query, int fallback) {
        return query.integer("limit", 1, MAX_LIMIT, fallback);
    }

    public static Problem badCursor() {
        return Problem.invalid("cursor", "must be the next of an earlier page");
    }

    /** The filter {@code q}, folded: empty when there is none. */
    public static String text(JsonFields query) {
        return NameRules.fold(requireNonNullElse(query.optionalText("q", MAX_TEXT_LENGTH), ""));
    }

    private static PageRequest of(JsonFields query, int fallback) {
        String cursor =
                requireNonNullElse(query.optionalText("cursor", 100), "0").strip();
        if (!CURSOR.matcher(cursor).matches()) {
            throw badCursor();
        }
        return new PageRequest(Integer.parseInt(cursor), limit(query, fallback));
    }

    /** Replies with a list that comes whole unless the request gives a limit. */
    public static Mono<Void> reply(ApiCall call, String key, Function<PageRange, Flux<?>> query) {
        PageRequest paging = of(call.query(), Integer.MAX_VALUE - 1);
        return paging.page(key, query.apply(paging.range())).flatMap(call::reply);
    }

    /** The reply for up to one more item than the limit, in a list whose cursor is made from an item. */
    public static <T> Mono<ObjectNode> page(String key, Flux<T> fetched, int limit, Function<T, String> cursorAfter) {
        return fetched.collectList()
                .map(items -> items.size() > limit
                        ? body(key, items.subList(0, limit), cursorAfter.apply(items.get(limit - 1)))
                        : body(key, items, null));
    }

    /** What to fetch: one more than the page holds, which tells whether another page follows. */
    public PageRange range() {
        return new PageRange(offset, limit + 1);
    }

    /** The {@linkplain #range range} of a list that the database cannot make, and that is bounded in some other way. */
    public <T> Flux<T> within(Flux<T> whole) {
        return whole.skip(offset).take(range().limit());
    }

    /** The reply for what was fetched. An item is JSON, or a record whose components are the fields. */
    public Mono<ObjectNode> page(String key, Flux<?> fetched) {
        return page(key, fetched, limit, last -> Integer.toString(offset + limit));
    }

    private static ObjectNode body(String key, List<?> items, @Nullable String next) {
        return Json.object().putPOJO(key, items).put("next", next);
    }
}
