package dev.memgate.admin.setup;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * A YAML document as JSON, with the line of each value. Every scalar stays text, so that a team called {@code no} or a
 * subject such as {@code 0123} is not read as something else.
 */
final class YamlTree {

    private static final int MAX_DEPTH = 32;
    /** Aliases let a small file unfold into a huge tree. */
    private static final int MAX_VALUES = 500_000;

    /** Text pasted from a web page brings them. Outside a comment, one would silently become part of a key or name. */
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[^#\\r\\n\\u00A0]*+\\u00A0");

    private final Map<String, Integer> lines = new HashMap<>();
    private int values;

    private YamlTree() {}

    /** Gives the document to the reader. Any {@link Problem}, the reader's included, comes out naming its line. */
    static <T> T read(String text, Function<JsonFields, T> reader) {
        var tree = new YamlTree();
        Matcher pasted = NO_BREAK_SPACE.matcher(text);
        if (pasted.find()) {
            throw at(
                    lineAt(text, pasted.end()),
                    "This line has a no-break space, which YAML does not take for a space.");
        }
        Node root = compose(text);
        JsonNode json = root == null ? NullNode.instance : tree.convert(root, "", 0);
        // An empty file is more likely a failed export than a wish to take every role away.
        if (!json.isObject()) {
            throw at(1, "The file must be a mapping of keys to values; one that declares nothing says teams: {}.");
        }
        try {
            return reader.apply(JsonFields.of(json, ""));
        } catch (Problem problem) {
            throw at(tree.lineOf(requireNonNullElse(problem.field(), "")), problem.message());
        }
    }

    private static @Nullable Node compose(String text) {
        var options = new LoaderOptions();
        options.setMaxAliasesForCollections(MAX_VALUES);
        options.setNestingDepthLimit(MAX_DEPTH);
        try {
            return new Yaml(options).compose(new StringReader(text));
        } catch (MarkedYAMLException e) {
            // Not the whole message, which quotes the line, and so any password in a remote.
            throw at(e.getProblemMark().getLine() + 1, "This is not valid YAML: " + e.getProblem() + ".");
        } catch (ReaderException e) {
            throw at(
                    lineAt(text, Math.max(0, text.indexOf(e.getCodePoint()))),
                    "YAML does not allow the character U+%04X.".formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            throw Problem.of(CallError.INVALID_REQUEST, "This is not valid YAML: " + e.getMessage());
        }
    }

    private JsonNode convert(Node node, String path, int depth) {
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw at(
                    line(node),
                    "The file unfolds to more than %d levels or %d values.".formatted(MAX_DEPTH, MAX_VALUES));
        }
        lines.putIfAbsent(path, line(node));
        if (node instanceof ScalarNode scalar) {
            return scalar.getTag().equals(Tag.NULL) ? NullNode.instance : StringNode.valueOf(scalar.getValue());
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = Json.array();
            sequence.getValue().forEach(item -> array.add(convert(item, path + "[" + array.size() + "]", depth + 1)));
            return array;
        }
        ObjectNode object = Json.object();
        for (NodeTuple entry : ((MappingNode) node).getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw at(line(entry.getKeyNode()), "A key must be plain text.");
            }
            String keyPath = path.isEmpty() ? key.getValue() : path + "." + key.getValue();
            if (object.has(key.getValue())) {
                throw at(line(key), "%s is given twice, first on line %d.".formatted(keyPath, lineOf(keyPath)));
            }
            lines.put(keyPath, line(key));
            object.set(key.getValue(), convert(entry.getValueNode(), keyPath, depth + 1));
        }
        return object;
    }

    /** For a key that is missing, the line of what should have held it. */
    private int lineOf(String path) {
        String known = path;
        while (!known.isEmpty() && !lines.containsKey(known)) {
            known = known.substring(0, Math.max(0, Math.max(known.lastIndexOf('.'), known.lastIndexOf('['))));
        }
        return lines.getOrDefault(known, 1);
    }

    private static int lineAt(String text, int index) {
        return (int) text.chars().limit(index).filter(c -> c == '\n').count() + 1;
    }

    private static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private static Problem at(int line, String message) {
        return Problem.of(CallError.INVALID_REQUEST, "Line %d: %s".formatted(line, message));
    }
}
