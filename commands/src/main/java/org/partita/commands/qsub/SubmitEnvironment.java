package org.partita.commands.qsub;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.core.api.AlterJobsRequest;
import org.partita.core.api.Api;
import org.partita.core.api.FailedIndices;
import org.partita.core.api.SubmitRequest;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Script;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.qsub.SubmissionDraft;
import org.partita.core.qsub.SubmitContext;

/**
 * The caller's environment for qsub and qalter. It combines that environment with the parsed options to build the
 * request.
 */
record SubmitEnvironment(CommandContext context) implements SubmitContext {
    @Override
    public Optional<String> variable(String name) {
        return Optional.ofNullable(context.invocation().environment().get(name));
    }

    @Override
    public Optional<String> home() {
        return variable("HOME");
    }

    @Override
    public Optional<String> workingDirectory() {
        return Optional.of(context.invocation().directory());
    }

    @Override
    public boolean isDirectory(String path) {
        return context.invocation().isDirectory(path);
    }

    @Override
    public ZonedDateTime now() {
        return context.now();
    }

    @Override
    public String serverName() {
        return context.server().serverName();
    }

    QsubCheckpoint prepareScriptJob(SubmissionDraft draft, byte[] script) {
        return prepareJob(draft, new Script(script), null);
    }

    QsubCheckpoint prepareCommandJob(SubmissionDraft draft, List<String> command) {
        return prepareJob(draft, null, command);
    }

    /** A relative output path is resolved against the working directory, unless it names a host. */
    AlterJobsRequest alterRequest(SubmissionDraft draft, List<String> ids) {
        Map<String, String> attributes = attributes(draft);
        for (Attribute<String> path : List.of(JobAttributes.OUTPUT_PATH, JobAttributes.ERROR_PATH)) {
            attributes.computeIfPresent(
                    path.name(),
                    (name, text) -> text.matches("(?s)(/|[\\w.-]++:).*")
                            ? text
                            : context.invocation().directory() + "/" + text);
        }
        return new AlterJobsRequest(ids, attributes, draft.resources());
    }

    /** Fills in from the defaults whatever a prepared job has not set itself. */
    QsubCheckpoint applyDefaults(QsubCheckpoint checkpoint, SubmissionDraft defaults) {
        SubmitRequest job = Objects.requireNonNull(checkpoint.submission());
        Map<String, String> attributes =
                RepeatedOptions.mergeSources(Objects.requireNonNull(job.attributes()), attributes(defaults));
        Map<String, String> resources = defaults.resources();
        resources.putAll(Objects.requireNonNull(job.resources()));
        Map<String, String> environment =
                SubmitVariables.of(context.invocation(), defaults.exportsAll(), defaults.variables());
        environment.putAll(Objects.requireNonNull(job.variables()));
        return new QsubCheckpoint(
                SubmitRequest.verbatim(
                        job.script(), job.scriptBase64(), job.command(), attributes, resources, environment),
                null,
                defaults.isQuiet() || checkpoint.quiet(),
                checkpoint.block() || defaults.blockOption().orElse(false),
                checkpoint.interactive());
    }

    private QsubCheckpoint prepareJob(SubmissionDraft draft, @Nullable Script script, @Nullable List<String> command) {
        Map<String, String> attributes = attributes(draft);

        attributes.put(
                JobAttributes.SUBMIT_ARGUMENTS.name(),
                String.join(" ", context.invocation().arguments()));
        Map<String, String> listed = draft.variables();
        if (draft.isInteractive()) {
            variable("TERM").ifPresent(term -> listed.putIfAbsent("TERM", term));
            if (attributes.getOrDefault(JobAttributes.RERUNNABLE.name(), "").equalsIgnoreCase("y")) {
                context.writeStderr("qsub (Warning): Interactive job will be treated as not rerunnable\n");
            }
        }
        Map<String, String> environment = SubmitVariables.of(context.invocation(), draft.exportsAll(), listed);
        SubmitRequest submitRequest =
                SubmitRequest.verbatim(null, script, command, attributes, draft.resources(), environment);
        return new QsubCheckpoint(
                submitRequest, null, draft.isQuiet(), draft.blockOption().orElse(false), draft.isInteractive());
    }

    private Map<String, String> attributes(SubmissionDraft draft) {
        draft.arrayToRetry()
                .ifPresent(array -> draft.setFailedIndices(context.server()
                        .read(
                                ApiRequest.get(ApiRequest.memberPath(Api.JOBS, array) + Api.FAILED_INDICES),
                                FailedIndices.class)
                        .indices()));
        return draft.attributes();
    }
}
