package dev.memgate.identity.ci;

import dev.memgate.input.InputText;
import dev.memgate.team.NameRules;
import java.util.Map;

/**
 * A CI job, as its platform has vouched for it.
 *
 * @param repositoryId the number that stays with a repository when its name passes to another
 * @param ref whole, as in {@code refs/heads/main}
 * @param mayWrite whether it was started in a way that brings in no text from a pull request, an issue or a comment
 */
record CiJob(
        String repositoryId, String repository, String ref, String event, String run, String actor, boolean mayWrite) {

    /** It stands as the token's machine, so that every event and write of the job names its repository and run. */
    String label() {
        String suffix = " run " + InputText.cut(run, NameRules.MAX_LABEL_LENGTH / 2);
        return NameRules.tidy(InputText.cut(repository, NameRules.MAX_LABEL_LENGTH - suffix.length()) + suffix);
    }

    Map<String, String> details() {
        return Map.of(
                "repositoryId",
                repositoryId,
                "repository",
                repository,
                "ref",
                ref,
                "event",
                event,
                "run",
                run,
                "actor",
                actor);
    }
}
