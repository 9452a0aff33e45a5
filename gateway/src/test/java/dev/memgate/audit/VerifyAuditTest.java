package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Gateway;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Changes made to an exported file. */
class VerifyAuditTest {

    /** The event on line 4, which is the third. */
    private static final int THIRD = 3;

    private static List<String> export;
    private static long third;

    private final List<String> lines = new ArrayList<>(export);

    @BeforeAll
    static void export() {
        var chain = new Chain(Gateway.shared());
        // A stored checkpoint among the first events would move the lines that the tests name.
        do {
            String cursor = chain.head().cursor();
            chain.record(8);
            export = chain.export(cursor);
        } while (export.stream()
                        .filter(line -> line.startsWith("{\"type\":\"checkpoint\""))
                        .count()
                > 1);
        third = Chain.json(export.get(THIRD)).path("seq").asLong();
    }

    @Test
    void anUntouchedExportPassesAndNamesItsKey() {
        Verdict verdict = Verdict.of(lines);

        verdict.passes();
        assertThat(verdict.output()).contains(fingerprint());
    }

    @Test
    void anEditedEventIsNamed() {
        lines.set(THIRD, lines.get(THIRD).replace("\"action\":\"", "\"action\":\"x"));

        Verdict.of(lines).fails("line 4: event %d was edited", third);
    }

    @Test
    void aRemovedEventIsNamed() {
        lines.remove(THIRD);

        Verdict.of(lines).fails("line 4: event %d stands where event %d belongs", third + 1, third);
    }

    @Test
    void reorderedEventsAreNamed() {
        Collections.swap(lines, THIRD, THIRD + 2);

        Verdict.of(lines).fails("line 4: event %d stands where event %d belongs", third + 2, third);
    }

    @Test
    void aFileCutOffIsNamedWithOrWithoutItsTrailer() {
        List<String> cut = new ArrayList<>(lines.subList(0, THIRD + 1));
        Verdict.of(cut).fails("line 4: the export is cut off after event %d", third);

        cut.add(lines.get(lines.size() - 1));
        Verdict.of(cut).fails("line 5: events %d to", third + 1);
    }

    @Test
    void anEditWithItsHashesMadeAgainMeetsTheCheckpoint() {
        var link = new ChainLink(
                third - 1, Chain.json(lines.get(THIRD - 1)).path("hash").asString());
        for (int i = THIRD; i < lines.size() - 2; i++) {
            var fields = (ObjectNode) Chain.json(lines.get(i));
            String body = fields.put("member", "mallory")
                    .remove(List.of("type", "seq", "hash"))
                    .toString();
            link = link.next(body);
            lines.set(i, link.line(body));
        }

        Verdict.of(lines).fails("an event from %d to %d was edited and the hashes made again", third - 2, link.seq());
    }

    @Test
    void noLineCanGoOrBeRepeatedAndNoCharacterChange() {
        var random = new Random(5);
        for (int i = 0; i < export.size(); i++) {
            var removed = new ArrayList<>(export);
            removed.remove(i);
            Verdict.of(removed).fails("FAILED at line");

            var repeated = new ArrayList<>(export);
            repeated.add(i, export.get(i));
            Verdict.of(repeated).fails("FAILED at line");

            for (int attempt = 0; attempt < 15; attempt++) {
                char[] line = export.get(i).toCharArray();
                int at = random.nextInt(line.length);
                line[at] = (char) (line[at] ^ (1 << random.nextInt(6)));
                var edited = new ArrayList<>(export);
                edited.set(i, new String(line));
                Verdict.of(edited).fails("FAILED at line %d:", i + 1);
            }
        }
    }

    @Test
    void theKeyCanBeInsistedOn() {
        Verdict.of(lines, "--key", fingerprint().toUpperCase(Locale.ROOT)).passes();
        Verdict.of(lines, "--key=" + Chain.json(lines.get(0)).path("publicKey").asString())
                .passes();

        String another = new SigningKey(new byte[32]).verifyingKey().fingerprint();
        Verdict.of(lines, "--key", another).fails("signed with another key");
        Verdict.of(lines, "--key", "").fails("signed with another key");
    }

    @Test
    void theKeyIsDerivedAsRfc8032Says() {
        var key = new SigningKey(
                HexFormat.of().parseHex("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60"));

        assertThat(HexFormat.of().formatHex(key.verifyingKey().key().getEncoded()))
                .endsWith("d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");
    }

    @Test
    void theWayAFileWasSavedDoesNotMatter() {
        String windows = "\uFEFF" + String.join("\r\n", lines) + "\r\n\r\n";

        Verdict.of(windows.getBytes(UTF_8)).passes();
        Verdict.of(windows.getBytes(StandardCharsets.UTF_16LE)).passes();
        Verdict.of(String.join(" \n", lines).getBytes(UTF_8)).passes();
    }

    @Test
    void whatIsNoExportGetsAPlainMessage() {
        Verdict.of(new byte[0]).fails("the file is empty");
        Verdict.of(List.of("seq,time")).fails("line 1: this is not JSON");
        Verdict.of(List.of("[".repeat(100_000))).fails("line 1: this is not JSON");
        Verdict.of(List.of(lines.get(0), "x".repeat(ExportLines.MAX_LENGTH + 1)))
                .fails("line 2: the line is longer");
        Verdict.run(List.of("no-such-export.jsonl")).fails("there is no such file");
        Verdict.run(List.of()).fails("Usage:");
        Verdict.of(lines, "--key").fails("Usage:");
    }

    private static String fingerprint() {
        return Gateway.shared()
                .bean(ChainCheckpoints.class)
                .key()
                .verifyingKey()
                .fingerprint();
    }
}
