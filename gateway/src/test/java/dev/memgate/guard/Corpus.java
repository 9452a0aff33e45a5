package dev.memgate.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Labelled transcripts whose secrets are made from a seed, so that no file holds anything like a real credential. */
final class Corpus {
    private static final Pattern RECIPE = Pattern.compile(
            "\\{(upper|alnum|base64|url|hex|digits):(\\d+)}|\\{(password|word|uuid|jwt|pem|cut-pem|escaped-pem)}");
    private static final String DIGITS = "0123456789";
    private static final String UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + DIGITS;
    private static final String ALNUM = UPPER + "abcdefghijklmnopqrstuvwxyz";
    private static final Map<String, String> ALPHABETS = Map.of(
            "digits",
            DIGITS,
            "hex",
            DIGITS + "abcdef",
            "upper",
            UPPER,
            "alnum",
            ALNUM,
            "base64",
            ALNUM + "+/",
            "url",
            ALNUM + "-_");
    private static final List<String> WORDS = List.of("marmalade", "tangerine", "lighthouse", "porcupine", "snowdrift");

    record Transcript(String text, List<FlaggedSpan> secrets) {}

    private final Random random;

    Corpus(long seed) {
        random = new Random(seed);
    }

    /** A set among the resources, by its name, or any file that ends in ".txt", by its path. */
    List<Transcript> read(String name) throws IOException {
        try (InputStream file = name.endsWith(".txt")
                ? Files.newInputStream(Path.of(name))
                : Corpus.class.getResourceAsStream("/guard/" + name + ".txt")) {
            return Arrays.stream(new String(file.readAllBytes(), UTF_8).split("\\R====\\R"))
                    .skip(1)
                    .map(template -> labelled(fill(template)))
                    .toList();
        }
    }

    String fill(String template) {
        return RECIPE.matcher(template)
                .replaceAll(recipe -> Matcher.quoteReplacement(
                        recipe.group(1) == null
                                ? make(recipe.group(3))
                                : draw(ALPHABETS.get(recipe.group(1)), Integer.parseInt(recipe.group(2)))));
    }

    private String make(String recipe) {
        String label = "RSA PRIVATE " + "KEY-----";
        return switch (recipe) {
            case "word" -> WORDS.get(random.nextInt(WORDS.size()));
            case "password" -> password();
            case "uuid" -> new UUID(random.nextLong(), random.nextLong()).toString();
            case "jwt" ->
                encoded("{\"alg\":\"HS256\"}") + "." + encoded(fill("{\"sub\":\"{uuid}\"}")) + fill(".{url:43}");
            case "cut-pem" -> "-----BEGIN " + label + fill("\n{base64:64}".repeat(4) + "\n{base64:9}");
            case "pem" -> make("cut-pem") + "\n-----END " + label;
            default -> make("pem").replace("\n", "\\n");
        };
    }

    /** As people choose them, and as password managers do. */
    private String password() {
        String word = make("word");
        return switch (random.nextInt(4)) {
            case 0 -> word + draw(DIGITS, 2);
            case 1 -> word.toUpperCase(Locale.ROOT).charAt(0) + word.substring(1) + draw(DIGITS, 4) + "!";
            case 2 -> draw(ALNUM, 20);
            default -> draw(ALNUM, 5) + draw("!#$%*+-^_@", 1) + draw(ALNUM, 4) + draw("!#$%*+-^_&", 1) + draw(ALNUM, 5);
        };
    }

    private String draw(String alphabet, int length) {
        return random.ints(length, 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private static String encoded(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
    }

    private static Transcript labelled(String marked) {
        var text = new StringBuilder();
        var secrets = new ArrayList<FlaggedSpan>();
        int start = 0;
        for (int i = 0; i < marked.length(); i++) {
            char c = marked.charAt(i);
            switch (c) {
                case '«' -> start = text.length();
                case '»' -> secrets.add(new FlaggedSpan(start, text.length(), "label"));
                default -> text.append(c);
            }
        }
        return new Transcript(text.toString(), secrets);
    }
}
