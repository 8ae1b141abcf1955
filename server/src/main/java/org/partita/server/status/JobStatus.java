package org.partita.server.status;

import static org.partita.core.job.JobAttributes.ACCOUNT;
import static org.partita.core.job.JobAttributes.ARGUMENT_LIST;
import static org.partita.core.job.JobAttributes.COMMENT;
import static org.partita.core.job.JobAttributes.CREATED;
import static org.partita.core.job.JobAttributes.ELIGIBLE;
import static org.partita.core.job.JobAttributes.ENDED;
import static org.partita.core.job.JobAttributes.ERROR_PATH;
import static org.partita.core.job.JobAttributes.ESTIMATED_NODES;
import static org.partita.core.job.JobAttributes.ESTIMATED_START;
import static org.partita.core.job.JobAttributes.EXECUTABLE;
import static org.partita.core.job.JobAttributes.EXEC_HOST;
import static org.partita.core.job.JobAttributes.EXEC_VNODE;
import static org.partita.core.job.JobAttributes.EXIT_STATUS;
import static org.partita.core.job.JobAttributes.FINISHED;
import static org.partita.core.job.JobAttributes.HOLDS;
import static org.partita.core.job.JobAttributes.JOBDIR;
import static org.partita.core.job.JobAttributes.JOIN;
import static org.partita.core.job.JobAttributes.KEEP;
import static org.partita.core.job.JobAttributes.MODIFIED;
import static org.partita.core.job.JobAttributes.NAME;
import static org.partita.core.job.JobAttributes.OUTPUT_PATH;
import static org.partita.core.job.JobAttributes.OWNER;
import static org.partita.core.job.JobAttributes.PRIORITY;
import static org.partita.core.job.JobAttributes.PROJECT;
import static org.partita.core.job.JobAttributes.QUEUE;
import static org.partita.core.job.JobAttributes.QUEUED;
import static org.partita.core.job.JobAttributes.RERUNNABLE;
import static org.partita.core.job.JobAttributes.RESOURCES_USED;
import static org.partita.core.job.JobAttributes.RESOURCE_LIST;
import static org.partita.core.job.JobAttributes.RUN_COUNT;
import static org.partita.core.job.JobAttributes.SCHEDSELECT;
import static org.partita.core.job.JobAttributes.SERVER;
import static org.partita.core.job.JobAttributes.SESSION_ID;
import static org.partita.core.job.JobAttributes.SHELL;
import static org.partita.core.job.JobAttributes.STARTED;
import static org.partita.core.job.JobAttributes.START_AFTER;
import static org.partita.core.job.JobAttributes.STATE;
import static org.partita.core.job.JobAttributes.SUBMIT_ARGUMENTS;
import static org.partita.core.job.JobAttributes.SUBMIT_HOST;
import static org.partita.core.job.JobAttributes.SUBSTATE;
import static org.partita.core.job.JobAttributes.VARIABLE_LIST;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobSpec;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Run;
import org.partita.core.job.Usage;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.core.value.Flag;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.core.value.Value;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;

/** Writes a job as JSON, in the order of its attribute table. */
public final class JobStatus {
    private final JobComments comments;
    private final Function<Job, Optional<FromMom.Sample>> samples;
    private final LongSupplier clock;

    public JobStatus(JobComments comments, Function<Job, Optional<FromMom.Sample>> samples, LongSupplier clock) {
        this.comments = comments;
        this.samples = samples;
        this.clock = clock;
    }

    public void write(JsonGenerator json, ClusterState view, Audience audience, Job job, @Nullable JobInput input)
            throws IOException {
        Outcome outcome = job.state() instanceof JobState.Finished finished ? finished.outcome() : null;
        json.writeStartObject();
        json.writeStringField("id", JobIds.format(job.id(), view.server().name()));
        AttributeWriter out = new AttributeWriter(json, view.catalog(), audience.roleFor(job), audience::asks);
        writeIdentity(out, view, job, outcome);
        writeRequest(out, job);
        writeProgress(out, job, outcome);
        writeInputAndResult(out, view, job, outcome, input);
        out.finish();
        if (outcome != null && outcome.deletedBy() != null) {
            json.writeStringField("deleted_by", outcome.deletedBy());
        }
        json.writeEndObject();
    }

    private void writeIdentity(AttributeWriter out, ClusterState view, Job job, @Nullable Outcome outcome)
            throws IOException {
        out.text(NAME, job.spec().name());
        out.text(OWNER, job.spec().owner().text());
        Run run = job.lastRun().orElse(null);
        if (run != null && out.wants(RESOURCES_USED)) {
            out.resources(RESOURCES_USED, used(job, outcome == null ? usageSoFar(job, run) : outcome.usage()));
        }
        out.text(STATE, String.valueOf(job.state().letter()));
        out.text(QUEUE, job.queue());
        out.text(SERVER, view.server().name());
        out.text(ACCOUNT, job.spec().account());
        out.number(CREATED, job.submittedAt());
    }

    private static void writeRequest(AttributeWriter out, Job job) throws IOException {
        JobSpec spec = job.spec();
        out.text(ERROR_PATH, spec.owner().host() + ":" + spec.output().stderr());
        out.lazily(EXEC_HOST, () -> job.lastRun().map(run -> run.placement().execHost()));
        out.lazily(EXEC_VNODE, () -> job.lastRun().map(run -> run.placement().execVnode()));
        out.lazily(
                JobAttributes.BORROWED_FROM,
                () -> job.lastRun()
                        .map(run -> String.join(",", run.placement().lenders()))
                        .filter(text -> !text.isEmpty()));
        out.number(START_AFTER, spec.startAfter());
        out.text(JobAttributes.GROUP_LIST, spec.owner().groupList());
        out.text(HOLDS, job.holds().text());
        out.text(JOIN, spec.output().join());
        out.text(KEEP, spec.output().keep());
        out.number(MODIFIED, job.modifiedAt());
        out.text(OUTPUT_PATH, spec.owner().host() + ":" + spec.output().stdout());
        out.number(PRIORITY, spec.priority());
        out.number(QUEUED, job.submittedAt());
        out.value(RERUNNABLE, new Flag(spec.rerunnable()));
        out.resources(RESOURCE_LIST, job.request().resources());
        out.lazily(SCHEDSELECT, () -> Optional.of(job.request().select().text()));
    }

    private void writeProgress(AttributeWriter out, Job job, @Nullable Outcome outcome) throws IOException {
        Run run = job.lastRun().orElse(null);
        if (run != null) {
            out.number(STARTED, run.startedAt());
            out.number(ENDED, outcome == null ? null : outcome.finishedAt());
            FromMom.Sample sample = samples.apply(job).orElse(null);
            out.number(SESSION_ID, sample == null ? null : sample.sessionId());
            out.text(JOBDIR, sample == null ? null : sample.jobdir());
        }
        out.text(SHELL, job.spec().shell());
        out.number(SUBSTATE, substate(job, outcome));
    }

    private void writeInputAndResult(
            AttributeWriter out, ClusterState view, Job job, @Nullable Outcome outcome, @Nullable JobInput input)
            throws IOException {
        if (input != null) {
            out.plain(VARIABLE_LIST, input.variables());
        }
        out.text(JobAttributes.USER, job.spec().owner().user());
        out.text(JobAttributes.GROUP, job.spec().owner().group());
        out.lazily(COMMENT, () -> Optional.of(comments.comment(view, job)));
        out.number(ELIGIBLE, eligibleAt(job).orElse(null));
        out.number(RUN_COUNT, job.runCount() == 0 ? null : job.runCount());
        if (view.server().settings().get(Server.ELIGIBLE_TIME_ENABLE)) {
            out.value(JobAttributes.ELIGIBLE_TIME, new Span(job.eligibleSeconds(clock.getAsLong())));
        }
        out.number(EXIT_STATUS, outcome == null ? null : outcome.exitStatus());
        if (input != null) {
            out.text(SUBMIT_ARGUMENTS, input.submitArguments());
            out.text(EXECUTABLE, input.command().stream().findFirst().orElse(null));
            out.plain(ARGUMENT_LIST, input.command().stream().skip(1).toList());
        }
        FromSched.TopJob estimate = out.wants(ESTIMATED_NODES) || out.wants(ESTIMATED_START)
                ? comments.estimate(view, job).orElse(null)
                : null;
        if (estimate != null) {
            out.text(ESTIMATED_NODES, estimate.execVnode());
            out.number(ESTIMATED_START, estimate.startsAt());
        }
        out.number(FINISHED, outcome == null ? null : outcome.finishedAt());
        out.text(PROJECT, job.spec().project());
        out.text(SUBMIT_HOST, job.spec().owner().host());
    }

    private Usage usageSoFar(Job job, Run run) {
        Usage sampled = samples.apply(job).map(FromMom.Sample::usage).orElse(Usage.NONE);
        long wall = run.secondsRun(clock.getAsLong());
        return new Usage(wall, sampled.cpuMillis(), sampled.memBytes(), sampled.vmemBytes());
    }

    private static Resources used(Job job, Usage usage) {
        Map<String, Value> used = new LinkedHashMap<>();
        used.put("cpupercent", new Count(usage.cpuMillis() / 10 / Math.max(1, usage.wallSeconds())));
        used.put("cput", new Span(usage.cpuMillis() / 1000));
        used.put(BuiltIn.MEM, Size.kilobytesOf(usage.memBytes()));
        used.put(BuiltIn.NCPUS, new Count(job.request().resources().amount(BuiltIn.NCPUS)));
        used.put(BuiltIn.VMEM, Size.kilobytesOf(usage.vmemBytes()));
        used.put(BuiltIn.WALLTIME, new Span(usage.wallSeconds()));
        return new Resources(used);
    }

    private static Optional<Long> eligibleAt(Job job) {
        return job.state() instanceof JobState.Queued queued
                ? Optional.of(queued.eligibleAt())
                : job.lastRun().map(Run::eligibleAt);
    }

    /** PBS's numbers, which some clients read. */
    private static int substate(Job job, @Nullable Outcome outcome) {
        if (outcome == null) {
            return switch (job.state().letter()) {
                case 'Q' -> 10;
                case 'H' -> 20;
                case 'W' -> 30;
                case 'R' -> 42;
                case 'S' -> 45;
                default -> 50;
            };
        }
        if (outcome.deletedBy() != null) {
            return 91;
        }
        return Objects.equals(outcome.exitStatus(), 0) ? 92 : 93;
    }
}
