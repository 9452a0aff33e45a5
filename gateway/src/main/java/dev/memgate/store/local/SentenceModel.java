package dev.memgate.store.local;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.memgate.input.Json;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/** The all-MiniLM-L6-v2 model, which reads English. Stored vectors were made by it, so another needs a migration. */
final class SentenceModel {
    /** The model has no position for a further piece. */
    static final int MOST_PIECES = 512;

    private static final String FILES = "all-minilm-l6-v2-q";

    /** A ruled line means nothing, and would cost a piece for each character. */
    private static final Pattern RULED_LINE = Pattern.compile("[\\p{Punct}\\p{So}]{4,}");

    private final OrtEnvironment runtime;
    private final OrtSession session;
    private final WordPieces pieces;

    /** Takes about a second, and memory outside the heap that is never given back. */
    SentenceModel() throws IOException, OrtException, ReflectiveOperationException {
        runtime = OrtEnvironment.getEnvironment();
        keepThroughShutdown();
        runtime.setTelemetry(false);
        try (var options = new OrtSession.SessionOptions()) {
            // The caller's thread does the work, so that the caller decides how many processors it may take.
            options.setIntraOpNumThreads(1);
            session = runtime.createSession(file(".onnx"), options);
        }
        JsonNode vocabulary = Json.MAPPER.readTree(file("-tokenizer.json")).at("/model/vocab");
        pieces = new WordPieces(vocabulary
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, piece -> piece.getValue().intValue())));
    }

    /** The mean of the pieces' vectors. Safe to call from several threads. */
    MeaningVector embed(String text, int mostPieces) throws OrtException {
        long[] ids = pieces.of(RULED_LINE.matcher(VisibleText.of(text)).replaceAll(" "), mostPieces);
        long[] everyPiece = new long[ids.length];
        Arrays.fill(everyPiece, 1);
        try (OnnxTensor input = tensor(ids);
                OnnxTensor mask = tensor(everyPiece);
                OnnxTensor types = tensor(new long[ids.length]);
                OrtSession.Result result =
                        session.run(Map.of("input_ids", input, "attention_mask", mask, "token_type_ids", types))) {
            float[] sum = new float[MeaningVector.DIMENSIONS];
            for (float[] piece : ((float[][][]) result.get(0).getValue())[0]) {
                for (int i = 0; i < sum.length; i++) {
                    sum[i] += piece[i];
                }
            }
            return MeaningVector.of(sum);
        }
    }

    /**
     * The library frees its environment in a shutdown hook, while the gateway is still draining its calls, and the next
     * use would crash the process. The native side counts references, so this takes one that is never given back.
     */
    private static void keepThroughShutdown() throws ReflectiveOperationException {
        Field api = Class.forName("ai.onnxruntime.OnnxRuntime").getDeclaredField("ortApiHandle");
        Method reference = OrtEnvironment.class.getDeclaredMethod("createHandle", long.class, int.class, String.class);
        api.setAccessible(true);
        reference.setAccessible(true);
        reference.invoke(null, api.getLong(null), OrtLoggingLevel.ORT_LOGGING_LEVEL_WARNING.getValue(), "memgate");
    }

    private OnnxTensor tensor(long[] values) throws OrtException {
        return OnnxTensor.createTensor(runtime, new long[][] {values});
    }

    private static byte[] file(String ending) throws IOException {
        return new ClassPathResource(FILES + ending, SentenceModel.class.getClassLoader()).getContentAsByteArray();
    }
}
