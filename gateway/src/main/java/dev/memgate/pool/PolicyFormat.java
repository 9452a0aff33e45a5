package dev.memgate.pool;

import dev.memgate.guard.GuardPolicy;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A policy as the API, the teams file and the database hold it. Reading is strict, and names the key at fault. */
public final class PolicyFormat {

    private static final int MAX_NAME_LENGTH = 200;
    private static final int MAX_PINS = 1_000;
    private static final int MAX_PER_PIN = 1_000;
    private static final int MAX_REMOTE_LENGTH = 1_000;
    private static final int MAX_LIMIT = 1_000_000_000;
    private static final String PERSONAL_TAG = "is a personal tag, which no pin applies to; userPool shares user tags";
    private static final Map<String, String> CAPTURES =
            Map.of("private", "private", "shared", "shared", KeepingFormat.NO_CAPTURES, KeepingFormat.NO_CAPTURES);

    private static final List<String> NEWER_KEYS = List.of(
            SharingFormat.SHARED_WRITES, "publish", "subscribe", KeepingFormat.RETENTION, KeepingFormat.URL_CONTENT);

    /** What a team has when its policy says nothing. */
    public static final Policy DEFAULT = readStored(Json.object());

    private PolicyFormat() {}

    /** Reads what somebody wrote. Anything omitted takes its default. */
    public static Policy read(JsonFields fields, Set<String> storeNames) {
        Policy policy = read(fields);
        if (!storeNames.contains(policy.store())) {
            throw Problem.invalid(
                    fields.path("store"), "must be one of " + String.join(", ", new TreeSet<>(storeNames)));
        }
        return policy;
    }

    /** A stored policy stays readable when its store has since left the configuration. */
    static Policy readStored(JsonNode stored) {
        return read(JsonFields.of(stored, "policy"));
    }

    private static Policy read(JsonFields fields) {
        fields.only(
                "userPool",
                "projectPool",
                "captures",
                "store",
                "fileUploads",
                "pins",
                "limits",
                "guards",
                SharingFormat.SHARED_WRITES,
                "publish",
                "subscribe",
                KeepingFormat.RETENTION,
                KeepingFormat.URL_CONTENT);
        String captures = fields.choice("captures", CAPTURES, "private");
        return new Policy(
                optionalPool(fields, "userPool"),
                optionalPool(fields, "projectPool"),
                captures.equals("shared"),
                fields.has("store") ? NameRules.fold(fields.text("store", MAX_NAME_LENGTH)) : StoreNames.DEFAULT,
                fields.flag("fileUploads", false),
                pins(fields),
                limits(fields.object("limits")),
                GuardPolicy.read(fields.object("guards")),
                SharingFormat.read(fields),
                KeepingFormat.read(fields, captures));
    }

    private static @Nullable String optionalPool(JsonFields fields, String key) {
        String name = fields.optionalText(key, MAX_NAME_LENGTH);
        return name == null ? null : NameRules.handle(name, fields.path(key));
    }

    private static List<Policy.Pin> pins(JsonFields policy) {
        var poolOfTag = new HashMap<String, String>();
        return policy.objects("pins", MAX_PINS).stream()
                .map(pin -> pin(pin, poolOfTag))
                .toList();
    }

    private static Policy.Pin pin(JsonFields pin, Map<String, String> poolOfTag) {
        pin.only("pool", "remotes", "tags", SharingFormat.SHARED_WRITES);
        String pool = NameRules.handle(pin.text("pool", MAX_NAME_LENGTH), pin.path("pool"));
        var remotes = new LinkedHashSet<String>();
        var remoteTags = new HashSet<String>();
        var impliedTags = new HashSet<String>();
        var tags = new LinkedHashSet<String>();

        List<String> givenRemotes = pin.texts("remotes", MAX_PER_PIN, MAX_REMOTE_LENGTH);
        for (int i = 0; i < givenRemotes.size(); i++) {
            String path = pin.path("remotes[" + i + "]");
            GitRemote remote = GitRemote.parseForPin(givenRemotes.get(i));
            if (remote == null) {
                throw Problem.invalid(
                        path, "must be a git remote, like git@host:owner/name.git or https://host/owner/name");
            }
            claim(poolOfTag, remote.tag(), pool, path);
            remotes.add(remote.address());
            remoteTags.add(remote.tag());
            impliedTags.addAll(remote.otherTags());
        }

        List<String> givenTags = pin.texts("tags", MAX_PER_PIN, TagKind.MAX_TAG_LENGTH);
        for (int i = 0; i < givenTags.size(); i++) {
            String path = pin.path("tags[" + i + "]");
            String tag = givenTags.get(i).strip();
            if (!TagKind.of(tag).isPinnable()) {
                throw Problem.invalid(path, PERSONAL_TAG);
            }
            claim(poolOfTag, tag, pool, path);
            tags.add(tag);
        }
        return new Policy.Pin(
                pool,
                List.copyOf(remotes),
                List.copyOf(tags),
                Set.copyOf(remoteTags),
                Set.copyOf(impliedTags),
                SharingFormat.review(pin));
    }

    private static void claim(Map<String, String> poolOfTag, String tag, String pool, String path) {
        String earlier = poolOfTag.putIfAbsent(tag, pool);
        if (earlier != null && !earlier.equals(pool)) {
            throw Problem.invalid(path, "is already pinned to the pool " + earlier);
        }
    }

    private static Policy.Limits limits(JsonFields limits) {
        limits.only("recallPerMinute", "recallBurst", "teamRecallPerMinute", "writeMegabytesPerDay", "backlog");
        return new Policy.Limits(
                limits.integer("recallPerMinute", 1, MAX_LIMIT, 600),
                limits.integer("recallBurst", 1, MAX_LIMIT, 100),
                limits.integer("teamRecallPerMinute", 1, MAX_LIMIT, 12_000),
                limits.integer("writeMegabytesPerDay", 1, MAX_LIMIT, 500),
                limits.integer("backlog", 1, MAX_LIMIT, 100_000));
    }

    /** The policy with one more tag pinned, held to the same limits as one that somebody wrote. */
    public static Policy withPin(Policy policy, String pool, String tag) {
        if (!TagKind.of(tag).isPinnable()) {
            throw Problem.invalid("tag", PERSONAL_TAG);
        }
        String earlier = policy.listedPool(tag);
        if (earlier != null && !earlier.equals(pool)) {
            throw Problem.inField(CallError.CONFLICT, "tag", "is already pinned to the pool " + earlier);
        }
        ObjectNode json = write(policy);
        ArrayNode pins = json.withArrayProperty("pins");
        int at = policy.pins().stream().map(Policy.Pin::pool).toList().indexOf(pool);
        ObjectNode pin = at < 0 ? pins.addObject().put("pool", pool) : (ObjectNode) pins.get(at);
        pin.withArrayProperty("tags").add(tag);
        return readStored(json);
    }

    /** For the audit log, so that the version in a later event can be looked up: one entry for each key. */
    public static Map<String, String> summary(TeamPolicy stored) {
        var summary = new LinkedHashMap<String, String>();
        summary.put("policyVersion", Long.toString(stored.version()));
        write(stored.policy())
                .forEachEntry((key, value) -> summary.put(key, value.isString() ? value.asString() : value.toString()));
        return summary;
    }

    /** Every key, with the defaults filled in. Reading the result gives the same policy. */
    public static ObjectNode write(Policy policy) {
        ObjectNode json = Json.object()
                .put("userPool", policy.userPool())
                .put("projectPool", policy.projectPool())
                .put("captures", policy.captures())
                .put("store", policy.store())
                .put("fileUploads", policy.fileUploads());
        ArrayNode pins = json.putArray("pins");
        for (Policy.Pin pin : policy.pins()) {
            ObjectNode written = pins.addObject().put("pool", pin.pool());
            pin.remotes().forEach(written.putArray("remotes")::add);
            pin.tags().forEach(written.putArray("tags")::add);
            SharingFormat.write(pin.review(), written);
        }
        json.set("limits", Json.MAPPER.valueToTree(policy.limits()));
        json.set("guards", policy.guards().toJson());
        SharingFormat.write(policy.sharing(), json);
        KeepingFormat.write(policy.keeping(), json);
        return json;
    }

    /** A replica of an earlier release refuses a key that it does not know, so newer keys are stored only when they are used. */
    static ObjectNode toStore(Policy policy) {
        ObjectNode json = write(policy);
        ObjectNode defaults = write(DEFAULT);
        NEWER_KEYS.stream()
                .filter(key -> json.path(key).equals(defaults.path(key)))
                .toList()
                .forEach(json::remove);
        return json;
    }
}
