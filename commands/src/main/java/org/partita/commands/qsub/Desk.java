package org.partita.commands.qsub;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.core.api.Alteration;
import org.partita.core.api.Api;
import org.partita.core.api.FailedIndices;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Script;
import org.partita.core.qsub.Draft;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.qsub.Surroundings;

/** The shell in which qsub or qalter runs, and what it adds to their options. */
record Desk(Call call) implements Surroundings {
    @Override
    public Optional<String> variable(String name) {
        return Optional.ofNullable(call.invocation().environment().get(name));
    }

    @Override
    public Optional<String> home() {
        return variable("HOME");
    }

    @Override
    public Optional<String> directory() {
        return Optional.of(call.invocation().directory());
    }

    @Override
    public boolean isDirectory(String path) {
        return call.invocation().isDirectory(path);
    }

    @Override
    public ZonedDateTime now() {
        return ZonedDateTime.now(call.invocation().clock());
    }

    @Override
    public String serverName() {
        return call.server().serverName();
    }

    Progress withScript(Draft draft, byte[] script) {
        return finish(draft, new Script(script), null);
    }

    Progress withCommand(Draft draft, List<String> command) {

        return finish(draft, null, command);
    }

    /** A relative path starts here, unless it names a host. */
    Alteration alteration(Draft draft, List<String> ids) {
        Map<String, String> attributes = attributes(draft);
        for (Attribute<String> path : List.of(JobAttributes.OUTPUT_PATH, JobAttributes.ERROR_PATH)) {
            attributes.computeIfPresent(
                    path.name(),
                    (name, text) -> text.matches("(?s)(/|[\\w.-]++:).*")
                            ? text
                            : call.invocation().directory() + "/" + text);
        }
        return new Alteration(ids, attributes, draft.resources());
    }

    /** Gives a job that is ready to be sent whatever it leaves open. */
    Progress fill(Progress progress, Draft defaults) {
        Submission job = Objects.requireNonNull(progress.submission());
        Map<String, String> attributes =
                RepeatedOptions.over(Objects.requireNonNull(job.attributes()), attributes(defaults));
        Map<String, String> resources = defaults.resources();
        resources.putAll(Objects.requireNonNull(job.resources()));
        Map<String, String> environment =
                JobVariables.of(call.invocation(), defaults.exportsAll(), defaults.variables());
        environment.putAll(Objects.requireNonNull(job.variables()));
        return new Progress(
                Submission.verbatim(
                        job.script(), job.scriptBase64(), job.command(), attributes, resources, environment),
                null,
                defaults.isQuiet() || progress.quiet(),
                progress.block() || defaults.blocks().orElse(false),
                progress.interactive());
    }

    private Progress finish(Draft draft, @Nullable Script script, @Nullable List<String> command) {
        Map<String, String> attributes = attributes(draft);

        attributes.put(
                JobAttributes.SUBMIT_ARGUMENTS.name(),
                String.join(" ", call.invocation().arguments()));
        Map<String, String> listed = draft.variables();
        if (draft.isInteractive()) {
            variable("TERM").ifPresent(term -> listed.putIfAbsent("TERM", term));
            if (attributes.getOrDefault(JobAttributes.RERUNNABLE.name(), "").equalsIgnoreCase("y")) {
                call.error("qsub (Warning): Interactive job will be treated as not rerunnable\n");
            }
        }
        Map<String, String> environment = JobVariables.of(call.invocation(), draft.exportsAll(), listed);
        Submission submission = Submission.verbatim(null, script, command, attributes, draft.resources(), environment);
        return new Progress(submission, null, draft.isQuiet(), draft.blocks().orElse(false), draft.isInteractive());
    }

    private Map<String, String> attributes(Draft draft) {
        draft.repeatedArray()
                .ifPresent(array -> draft.repeat(call.server()
                        .read(Request.get(Request.member(Api.JOBS, array) + Api.FAILED_INDICES), FailedIndices.class)
                        .indices()));
        return draft.attributes();
    }
}
