package dev.memgate.identity.ci;

import dev.memgate.input.InputText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The platforms whose job tokens the gateway can read. Neither's subject is parsed, since its form can be changed. */
public enum CiPlatform {
    GITHUB,
    GITLAB;

    /** Listed, so that an event which a platform adds later is recall-only. */
    private static final Set<String> WRITING_EVENTS = Set.of("push", "schedule", "workflow_dispatch", "web");

    String variable() {
        return "MEMGATE_CI_%s_ISSUER".formatted(name());
    }

    CiJob job(Map<String, Object> claims) {
        UnaryOperator<String> claim = name -> InputText.repair(Objects.toString(claims.get(name), ""));
        return this == GITHUB ? gitHubJob(claim) : gitLabJob(claim);
    }

    private static CiJob gitHubJob(UnaryOperator<String> claim) {
        String event = claim.apply("event_name");
        String attempt = claim.apply("run_attempt");
        String run = claim.apply("run_id") + (attempt.isEmpty() ? "" : "/" + attempt);
        return new CiJob(
                claim.apply("repository_id"),
                claim.apply("repository"),
                claim.apply("ref"),
                event,
                run,
                claim.apply("actor"),
                WRITING_EVENTS.contains(event));
    }

    /** In a merge request, {@code project_id} is the source's. The job must both come from the project and run in it. */
    private static CiJob gitLabJob(UnaryOperator<String> claim) {
        String project = claim.apply("project_id");
        boolean runsThere = List.of("", project).contains(claim.apply("job_project_id"));
        String ref = (claim.apply("ref_type").equals("tag") ? "refs/tags/" : "refs/heads/") + claim.apply("ref");
        String event = claim.apply("pipeline_source");
        return new CiJob(
                runsThere ? project : "",
                claim.apply("project_path"),
                ref,
                event,
                claim.apply("pipeline_id") + "/" + claim.apply("job_id"),
                claim.apply("user_login"),
                WRITING_EVENTS.contains(event) && claim.apply("ref_protected").equals("true"));
    }
}
