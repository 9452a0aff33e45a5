package dev.memgate;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.memgate.access.AccessRules;
import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.Investigator;
import dev.memgate.access.Verdict;
import dev.memgate.access.WritableSides;
import dev.memgate.capture.WritePlans;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.KeptTexts;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.outbound.OutboundHttp;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.AdoptionTable;
import dev.memgate.pool.WriteGrant;
import dev.memgate.store.StoreReader;
import dev.memgate.store.StoreWriter;
import dev.memgate.store.UpstreamNamespaces;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

class ArchitectureTest {

    /** Innermost first. A package may import from its own line and from those above it. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("memory"),
            List.of(
                    "settings",
                    "input",
                    "guard",
                    "http",
                    "jobs",
                    "database",
                    "secret",
                    "command",
                    "outbound",
                    "tracing"),
            List.of("audit"),
            List.of("team", "backup"),
            List.of("identity"),
            List.of("pool"),
            List.of("limit"),
            List.of("store", "ledger"),
            List.of("outbox", "report"),
            List.of("call"),
            List.of("access"),
            List.of("recall", "capture", "account"),
            List.of("edit"),
            List.of("curation", "retention"),
            List.of("incident", "transfer"),
            List.of("personal"),
            List.of("agent", "admin", "operations", "demo"));

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.memgate");

    @Test
    void importsRunInwards() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(0, layer)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(layer, layer + 1)))
                    .check(MAIN);
        }
    }

    @Test
    void everyPackageHasALayer() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.memgate")
                .should()
                .resideInAnyPackage(packages(LAYERS))
                .check(MAIN);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.memgate.(*)..").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void theModelUsesNoSpring() {
        noClasses()
                .that()
                .resideInAPackage("dev.memgate.memory..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(MAIN);
    }

    @Test
    void writesReachAStoreOnlyThroughTheOutbox() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.memgate.outbox..", "dev.memgate.store..")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(StoreWriter.class)
                .check(MAIN);
    }

    @Test
    void onlyTheGuardedReaderAsksForStoredText() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.memgate.store..")
                .and()
                .doNotBelongToAnyOf(GuardedReader.class)
                .should()
                .dependOnClassesThat()
                .areAssignableTo(StoreReader.class)
                .orShould()
                .accessTargetWhere(method(Outbox.class, "waiting"))
                .orShould()
                .accessTargetWhere(method(KeptTexts.class, "versions|superseded|standing|all"))
                .orShould()
                .accessTargetWhere(method(UpstreamNamespaces.class, "document|documentsWithContent|passages"))
                .check(MAIN);
    }

    /** A move and a dead letter carry text too, but only back to the side that it came from. */
    @Test
    void onlyTheOutboxTakesTextOutOfAStoreToSendItAgain() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.memgate.outbox..", "dev.memgate.store..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.memgate.store.local..", "dev.memgate.store.supermemory..")
                .check(MAIN);
    }

    @Test
    void onlyTheFinderLooksUpAMembersDocuments() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(DocumentFinder.class, VisibleDocuments.class)
                .should()
                .accessTargetWhere(method(VisibleDocuments.class, ".*"))
                .check(MAIN);
    }

    @Test
    void onlyAnIncidentFindsHiddenDocuments() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.memgate.incident..")
                .and()
                .doNotBelongToAnyOf(DocumentHistories.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(DocumentHistories.class)
                .check(MAIN);
    }

    @Test
    void onlyAccessGrantsAWriteAndOnlyCaptureAddsText() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(WritableSides.class, ChangeGrants.class, WriteGrant.class)
                .should()
                .accessTargetWhere(method(WriteGrant.class, "<init>"))
                .check(MAIN);
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.memgate.outbox..")
                .and()
                .doNotBelongToAnyOf(WritePlans.class)
                .should()
                .accessTargetWhere(method(Outbox.class, "add"))
                .check(MAIN);
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.memgate.incident..")
                .and()
                .haveSimpleNameNotEndingWith("Finisher")
                .should()
                .accessTargetWhere(method(ChangeGrants.class, "forUpkeep|forPurging"))
                .check(MAIN);
    }

    @Test
    void anInvestigatorComesFromACheckedRequestOrAnErasure() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(Investigators|ErasureRunner)")
                .should()
                .accessTargetWhere(method(Investigator.class, "<init>"))
                .check(MAIN);
    }

    @Test
    void theAccessRulesDoNoInputOrOutput() {
        noClasses()
                .that()
                .belongToAnyOf(AccessRules.class, Verdict.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "reactor..", "org.springframework..", "io.r2dbc..", "java.io..", "java.nio..", "java.time..")
                .orShould()
                .dependOnClassesThat()
                .areAnnotatedWith(Component.class)
                .check(MAIN);
    }

    @Test
    void everyHttpClientKnowsTheOutboundProxy() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(OutboundHttp.class)
                .should()
                .accessTargetWhere(method(WebClient.class, "create|builder"))
                .orShould()
                .accessTargetWhere(method(reactor.netty.http.client.HttpClient.class, "create|newConnection"))
                .check(MAIN);
    }

    @Test
    void noClassNameIsUsedTwice() {
        assertThat(MAIN.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyAdoptionReadsANamespaceByItsName() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.memgate.transfer..", "dev.memgate.access..", "dev.memgate.pool..", "dev.memgate.store..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(AdoptionTable.class, UpstreamNamespaces.class)
                .check(MAIN);
    }

    @Test
    void frontDoorsOnlyTranslate() {
        noClasses()
                .that()
                .resideInAPackage("dev.memgate.agent..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.memgate.store..",
                        "dev.memgate.outbox..",
                        "dev.memgate.database..",
                        "dev.memgate.access..",
                        "dev.memgate.incident..")
                .check(MAIN);
    }

    @Test
    void nobodyWaitsForAFutureInTheWayThatLogsALateFailure() {
        noClasses()
                .should()
                .callMethod(Mono.class, "fromFuture", CompletableFuture.class, boolean.class)
                .orShould()
                .callMethod(Mono.class, "fromFuture", Supplier.class, boolean.class)
                .because("Futures.outcomeOf does it quietly")
                .check(MAIN);
    }

    private static DescribedPredicate<JavaAccess<?>> method(Class<?> owner, String names) {
        return DescribedPredicate.describe(
                owner.getSimpleName() + "." + names,
                access -> access.getTargetOwner().isAssignableTo(owner)
                        && access.getName().matches(names));
    }

    private static String[] packages(List<List<String>> layers) {
        return layers.stream()
                .flatMap(List::stream)
                .map(name -> "dev.memgate." + name + "..")
                .toArray(String[]::new);
    }
}
