package dev.memgate.store.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankingTest {
    private static final String PROMPT = """
            I'm picking up the ticket about the checkout page. Customers say the spinner hangs after they press pay, \
            mostly on mobile Safari. I think the Stripe webhook retries are involved, so could you look through the \
            handler, explain what happens, and suggest a fix with a regression test?""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Which database do we use for billing?      | Billing runs on PostgreSQL 16.
            how are releases deployed                  | We deploy each release with Argo CD.
            What's my favourite editor?                | Prefers Neovim as an editor.
            where is get_user_by_id defined            | getUserById lives in the accounts module.
            what is the retry count                    | MAX_RETRY_COUNT is 5.
            PostgreSQL version                         | we are on postgresql 16
            postgresql version                         | We are on PostgreSQL 16.
            who owns config.yaml                       | Dana owns deploy/config.yaml.
            cafe menu                                  | The CAFÉ changes its menu on Mondays.
            ｋａｆｋａ                                  | Events go through Kafka.
            Какая база данных?                         | Наша база данных: PostgreSQL.
            我们用什么数据库？                           | 这个项目的数据库是PostgreSQL。
            怎么部署                                    | 每周五用脚本部署到生产环境。
            猫                                         | 我养了一只猫。
            データベースは何を使っていますか              | 本番のデータベースはPostgreSQLです。
            認証はどうなっていますか                      | 認証にはKeycloakを使う。
            배포는 어떻게 하나요?                         | 금요일에는 배포를 하지 않습니다.
            redis                                      | 캐시는 Redis를 사용합니다.
            ฐานข้อมูล                                   | ทีมของเราใช้ฐานข้อมูลกลางสำหรับเก็บคำสั่งซื้อ
            ຖານຂໍ້ມູນ                                    | ພວກເຮົາໃຊ້ຖານຂໍ້ມູນກາງ
            ΑΠΟΘΗΚΗ                                    | Η αποθήκη κλείνει νωρίς.
            deadlock                                   | :\033[31mdeadlock\033[0m
            deadlock                                   | Got a \033[01;31m\033[Kdead\033[m\033[Klock in the worker
            deadlock                                   | Logged as \\u001b[1mdeadlock\\u001b[0m
            at com.shop.LabelPrinter.print             | LabelPrinter needs a reset.
            """)
    void aGoodHitClearsThePluginsThresholdsInATinyPool(String question, String note) {
        var pool = new LocalPool().with(note);
        assertThat(pool.bestScore(question)).isBetween(0.6, 1.0);

        pool.with("The lift is out of order until March.");
        assertThat(pool.shown(question)).containsExactly(note);
        assertThat(pool.bestScore(question)).isBetween(0.6, 1.0);
        assertThat(pool.withoutVectors().texts(question)).containsExactly(note);
        assertThat(pool.bestScore(question)).isBetween(0.6, 1.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Which database do we use for billing? | We use tabs, never spaces.
            What is the queue called?             | The editor for this service is called Zed.
            what is it                            | It is what it is.
            Which user wrote the invoice message? | '<|start|>user<|message|>Hello there<|end|>'
            我们用什么数据库？                      | 我们用的编辑器是什么都可以。
            データベースは何を使っていますか         | 昼ごはんは何を食べていますか。
            배포는 어떻게 하나요?                    | 점심은 어떻게 하나요?
            ฐานข้อมูล                               | วันนี้อากาศดีมากและเราจะไปกินข้าว
            Wie wird die Datenbank gesichert?     | Die Kantine wird um drei geschlossen.
            Как обновить базу данных?             | Как заказать обед в офис?
            """)
    void anUnrelatedTextStaysUnderThem(String question, String note) {
        var pool = new LocalPool().with(note);
        assertThat(pool.shown(question)).isEmpty();
        assertThat(pool.withoutVectors().shown(question)).isEmpty();
    }

    @Test
    void aLongPromptNeedsAFewTellingWords() {
        assertThat(new LocalPool()
                        .with("Stripe webhooks are retried for three days, so they must be idempotent.")
                        .bestScore(PROMPT))
                .isGreaterThan(0.6);
        assertThat(new LocalPool()
                        .with("I think you should look at the onboarding page and explain it to Dana.")
                        .bestScore(PROMPT))
                .isLessThan(0.55);
    }

    @Test
    void anyTermCountsAndARareOneCountsMore() {
        var pool = new LocalPool().with("Zookeeper is being retired.");
        IntStream.range(0, 8).forEach(i -> pool.with("Cluster " + i + " is healthy."));

        assertThat(pool.texts("zookeeper cluster")).hasSize(9).first().isEqualTo("Zookeeper is being retired.");
    }

    @Test
    void theSameHitScoresAlikeInASmallAndALargeSide() {
        String note = "Billing runs on PostgreSQL 16.";
        var large = new LocalPool().with(filler(500)).withoutVectors().with(note);

        assertThat(large.bestScore("billing database"))
                .isCloseTo(new LocalPool().with(note).bestScore("billing database"), within(0.05));
    }

    @Test
    void commonTermsAreStillFollowedWhenRareOnesFindTooLittle() {
        var pool = new LocalPool()
                .with("Zookeeper is being retired.", filler(2_100))
                .withoutVectors();

        assertThat(pool.texts("zookeeper lorem")).hasSize(10).first().isEqualTo("Zookeeper is being retired.");
    }

    @Test
    void aCommonWordDecidesAmongMoreChunksWithTheRareOneThanAShortlistHolds() {
        var pool = new LocalPool()
                .with(
                        "Zookeeper lorem is being retired.",
                        filler(1_950),
                        filler(2_000).replace("lorem", "ipsum"),
                        filler(100).replace("lorem", "zookeeper"))
                .withoutVectors();

        assertThat(pool.texts("zookeeper lorem")).first().isEqualTo("Zookeeper lorem is being retired.");
    }

    @Test
    void aWordPastTheWeighedOnesStillLeadsToItsChunk() {
        String rare = IntStream.range(0, 30).mapToObj(i -> "frame" + i).collect(Collectors.joining(" "));
        var pool = new LocalPool().with(rare, "Zookeeper is old.", "Zookeeper is being retired.");

        assertThat(pool.texts(rare + " zookeeper")).hasSize(3);
    }

    @Test
    void findsTheQuestionAfterALongPaste() {
        String paste = IntStream.range(0, 5_000).mapToObj(i -> "frame" + i).collect(Collectors.joining(" "));

        assertThat(new LocalPool().with("Zookeeper is being retired.").texts(paste + " zookeeper?"))
                .hasSize(1);
    }

    private static String filler(int chunks) {
        return ("lorem " + "-".repeat(450) + "\n\n").repeat(chunks);
    }

    @Test
    void inALargeSideOneOrdinaryWordIsChanceButAnIdentifierOrTheWholeQueryIsNot() {
        String note = "Der Export läuft nachts über exportOrders und wird danach mit zstd gepackt.";
        String prompt = "Which flag makes zstd faster?";
        assertThat(new LocalPool().with(note).shown(prompt)).containsExactly(note);

        var large = new LocalPool().with(note, filler(4_000)).withoutVectors();

        assertThat(large.shown(prompt)).isEmpty();
        assertThat(List.of("zstd", "Why is exportOrders slow?", "Wann läuft der Export?"))
                .allSatisfy(query -> assertThat(large.shown(query)).containsExactly(note));
    }
}
