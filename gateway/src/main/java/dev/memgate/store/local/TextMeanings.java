package dev.memgate.store.local;

import ai.onnxruntime.OrtException;
import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.database.CachedLookups;
import dev.memgate.jobs.HeavyWork;
import dev.memgate.limit.RecallSettings;
import dev.memgate.pool.PoolSide;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Turns English text into vectors, off the event loops. The model is loaded on first use, once in a process. */
@Component
@RequiredArgsConstructor
@Slf4j
final class TextMeanings {
    private static final int QUERY_PIECES = 128;

    /** More than enough characters for half of those pieces. */
    private static final int QUERY_END = 600;

    private static final int WAITING_FOR_A_THREAD = 50;

    /** Queries have threads of their own, so that they never wait behind chunks. */
    private static final Scheduler QUERY_THREADS = Schedulers.newBoundedElastic(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
            WAITING_FOR_A_THREAD,
            "query-meaning",
            60,
            true);

    private static final SingletonSupplier<Optional<SentenceModel>> MODEL = SingletonSupplier.of(TextMeanings::load);

    private static volatile boolean unloadable;

    private record Question(UUID team, String text) {}

    private final LocalStoreSettings settings;
    private final RecallSettings recall;
    private final MeterRegistry meters;
    private final AtomicBoolean saidOff = new AtomicBoolean();

    /** One recall asks several sides the same question. */
    private final Cache<Question, Mono<MeaningVector>> questions = CachedLookups.newCache()
            .expireAfterWrite(Duration.ofSeconds(5))
            .maximumSize(200)
            .build();

    boolean isOff() {
        return !settings.searchByMeaning() || unloadable;
    }

    /** Empty where words must do: the query is not in English, there is no model, or it is too busy to answer in time. */
    Mono<MeaningVector> ofQuery(PoolSide side, String query) {
        if (isOff()) {
            if (!unloadable && !saidOff.getAndSet(true)) {
                log.info("Local pools are searched by words alone, since MEMGATE_LOCAL_SEARCH_BY_MEANING is false");
            }
            return Mono.empty();
        }
        String ends = query.length() <= 2 * QUERY_END
                ? query
                : query.substring(0, QUERY_END) + " " + query.substring(query.length() - QUERY_END);
        return questions
                .get(
                        new Question(side.teamId(), ends),
                        question -> Mono.fromCallable(() -> embed(ends, QUERY_PIECES))
                                .subscribeOn(QUERY_THREADS)
                                .cache())
                .timeout(recall.deadline().dividedBy(2))
                .doOnError(failure ->
                        meters.counter("memgate.local.meaning.skipped").increment())
                .onErrorComplete();
    }

    /** Empty for a chunk that is not in English. Call it only after {@link #ready} has said yes. */
    Mono<MeaningVector> ofChunk(String text) {
        return Mono.fromCallable(() -> embed(text, SentenceModel.MOST_PIECES)).subscribeOn(HeavyWork.THREADS);
    }

    /** Loads the model, and says whether there is one. */
    Mono<Boolean> ready() {
        return Mono.fromSupplier(() -> !isOff() && MODEL.obtain().isPresent()).subscribeOn(HeavyWork.THREADS);
    }

    /** To the model, any two texts in one foreign language look alike. */
    private static @Nullable MeaningVector embed(String text, int mostPieces) throws OrtException {
        SentenceModel model = Vocabularies.isEnglish(text) ? MODEL.obtain().orElse(null) : null;
        return model == null ? null : model.embed(text, mostPieces);
    }

    private static Optional<SentenceModel> load() {
        try {
            return Optional.of(new SentenceModel());
        } catch (IOException | OrtException | ReflectiveOperationException | RuntimeException | LinkageError e) {
            unloadable = true;
            log.warn(
                    "Local pools are searched by words alone, since the model cannot be loaded here: {}",
                    NestedExceptionUtils.getMostSpecificCause(e).toString());
            return Optional.empty();
        }
    }
}
