package org.partita.core.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.ResourceRequest;
import org.partita.core.value.WeakInterner;

/**
 * A job as the server and the schedulers know it. Its script and environment are a separate {@link JobInput}.
 *
 * @param via the routing queues that passed it on, in order; their defaults take precedence over those of its queue
 * @param rank its position in the order of submission, which qorder can swap
 * @param queuedAt when it entered its queue
 * @param runCount how often it has been started, which is also the number of its current or last run
 * @param falseStarts how many of those runs ended before they had opened its output
 * @param failedStarts the moms on which it failed to start, and which it avoids for a while
 * @param evictions how often it has been evicted from borrowed nodes
 * @param waitedSeconds its time in state Q, not counting the current interval
 * @param blockedOffset together with the clock of its class, gives how much of that time its owner's limits blocked it;
 *     see {@code EligibleTimeClocks}
 * @param remark what last happened to it, such as a requeue
 * @param undelivered where its runs, or the first few of its subjobs, have left files that they could not deliver
 * @param array present if it is an array, which never runs itself
 * @param lineage its position in a job tree; present if it is a child, or a subjob of one
 * @param members the summary of its finished subjobs or children
 */
@JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = DefaultValueFilter.class)
@PinnedFormat("database/job")
public record Job(
        long id,
        JobSpec spec,
        String queue,
        List<String> via,
        long rank,
        long queuedAt,
        JobState state,
        Holds holds,
        int runCount,
        int falseStarts,
        FailedStarts failedStarts,
        int evictions,
        long submittedAt,
        long modifiedAt,
        long waitedSeconds,
        long blockedOffset,
        @JsonProperty("comment") @Nullable JobRemark remark,
        List<String> undelivered,
        Dependencies dependencies,
        @Nullable JobArray array,
        @Nullable TreePosition lineage,
        ChildSummary members) {

    public static final int MAX_UNDELIVERED = 5;

    private static final WeakInterner<String> QUEUES = new WeakInterner<>();

    public Job {
        queue = QUEUES.intern(queue);
        // Default values are omitted from JSON, and so arrive as null.
        via = requireNonNullElse(via, List.of());
        undelivered = requireNonNullElse(undelivered, List.of());
        holds = requireNonNullElse(holds, Holds.NONE);
        failedStarts = requireNonNullElse(failedStarts, FailedStarts.NONE);
        dependencies =
                (dependencies == null || dependencies.equals(Dependencies.NONE)) ? Dependencies.NONE : dependencies;
        members = requireNonNullElse(members, ChildSummary.NONE);
    }

    public static Job submitted(long id, JobSpec spec, String queue, Holds holds, long now) {
        return new Job(
                        id,
                        spec,
                        queue,
                        List.of(),
                        id,
                        now,
                        new JobState.Held(),
                        holds,
                        0,
                        0,
                        FailedStarts.NONE,
                        0,
                        now,
                        now,
                        0,
                        0,
                        null,
                        List.of(),
                        Dependencies.NONE,
                        null,
                        null,
                        ChildSummary.NONE)
                .withPendingState(now);
    }

    public ResourceRequest request() {
        return spec.request();
    }

    /** The state letter that PBS shows while the job is live. */
    public char stateLetter() {
        return state instanceof JobState.Queued && isArray() && hasStarted() ? 'B' : state.letter();
    }

    public boolean isArray() {
        return array != null;
    }

    public boolean isSubjob() {
        return JobIds.isSubjob(id);
    }

    /** The id of a subjob's array, or of a child's parent. */
    public OptionalLong parentOrArrayId() {
        if (isSubjob()) {
            return OptionalLong.of(JobIds.numberOf(id));
        }
        return lineage == null ? OptionalLong.empty() : OptionalLong.of(lineage.parent());
    }

    /** The number of the job at the root of its tree, which may be its own. */
    public long rootId() {
        return lineage == null ? JobIds.numberOf(id) : lineage.root();
    }

    public int depth() {
        return lineage == null ? 0 : lineage.depth();
    }

    public boolean isInTree() {
        return lineage != null || members.children() > 0 || members.finished() > 0;
    }

    /** The number of the run whose children are still valid, or 0 if that run is to be repeated. */
    public int validRunNumber() {
        return isPending() || (state instanceof JobState.Exiting exiting && exiting.requeue()) ? 0 : runCount;
    }

    /** Whether this job was submitted by a run of its parent that has since been abandoned. */
    public boolean isFromAbandonedRunOf(Job parent) {
        return !isSubjob() && lineage != null && lineage.run() > 0 && lineage.run() != parent.validRunNumber();
    }

    /** Who deleted it, even if it has yet to finish. */
    public Optional<String> deletedBy() {
        if (state instanceof JobState.Exiting exiting) {
            return exiting.requeue() ? Optional.empty() : Optional.of(exiting.by());
        }
        return (state instanceof JobState.AwaitingChildren awaitingChildren
                        ? Optional.of(awaitingChildren.own())
                        : outcome())
                .map(JobOutcome::deletedBy);
    }

    public boolean isDeleted() {
        return deletedBy().isPresent();
    }

    /** Whether the given run is the job's current one, and has not been told to end. */
    public boolean isRunning(RunId run) {
        return state instanceof JobState.Running && runId().equals(run);
    }

    public Run.WaitPhase waitPhase() {
        return state instanceof JobState.Running running && running.run().pause() != null
                ? running.run().pause().phase()
                : Run.WaitPhase.NONE;
    }

    public boolean usesNodeResources() {
        return activeRun().stream()
                .flatMap(run -> run.retainedParts().stream())
                .anyMatch(part -> !part.taken().isEmpty());
    }

    /** How many runs this record stands for: 1, or for an array the number of subjobs that have yet to start. */
    public int instanceCount() {
        return array == null ? 1 : array.remaining().size();
    }

    public boolean hasStarted() {
        return array == null ? runCount > 0 : array.beganAt() != null;
    }

    /** How it finished, if it has. */
    public Optional<JobOutcome> outcome() {
        return state instanceof JobState.Finished finished ? Optional.of(finished.outcome()) : Optional.empty();
    }

    /** The job's holds, plus the system hold that PBS shows while it waits for its dependencies. */
    public Holds allHolds() {
        return dependencies.isBlocking() ? holds.plus(Holds.SYSTEM) : holds;
    }

    /** Whether it has yet to start: queued, held or waiting for its start time. */
    public boolean isPending() {
        return state instanceof JobState.Pending;
    }

    /** The run that holds resources now. */
    public Optional<Run> activeRun() {
        return state instanceof JobState.Active active ? Optional.of(active.run()) : Optional.empty();
    }

    /** The run that holds resources now, or that finished the job. */
    public Optional<Run> lastRun() {
        if (state instanceof JobState.AwaitingChildren awaitingChildren) {
            return Optional.ofNullable(awaitingChildren.run());
        }
        return state instanceof JobState.Finished finished ? Optional.ofNullable(finished.run()) : activeRun();
    }

    public boolean isSuspended() {
        return state instanceof JobState.Running running && running.run().isSuspended();
    }

    /** Whether a scheduler has to find resources for the job: it is queued, or it is suspended and free to resume. */
    public boolean needsScheduling() {
        return state instanceof JobState.Queued
                || (isSuspended() && !activeRun().orElseThrow().isPinned() && waitPhase() != Run.WaitPhase.WAITING);
    }

    /** The total time that the job has spent in state Q. */
    public long queuedSeconds(long now) {
        return waitedSeconds + (state instanceof JobState.Queued queued ? Math.max(0, now - queued.eligibleAt()) : 0);
    }

    public RunId runId() {
        return new RunId(id, runCount);
    }

    public Job withState(JobState next, long now) {
        return edited(job -> {
            job.waitedSeconds = next.equals(state) ? waitedSeconds : queuedSeconds(now);
            job.state = next;
            job.modifiedAt = now;
            if (spec.options().has(JobAttributes.COMMENT) && outdatesComment(next)) {
                job.spec = spec.with(spec.options().without(JobAttributes.COMMENT));
            }
        });
    }

    /**
     * An operator's comment refers to the state that the job was in, so a change of state clears it, unless the job
     * only becomes held or waiting.
     */
    private boolean outdatesComment(JobState next) {
        return next.getClass() != state.getClass()
                && !(isPending() && (next instanceof JobState.Held || next instanceof JobState.Waiting));
    }

    public Job started(Run run) {
        return withState(new JobState.Running(run), run.startedAt()).edited(job -> {
            job.runCount++;
            job.members = members.forNewRun();
            job.dependencies = Dependencies.NONE;
            job.remark = null;
        });
    }

    /** Returns the job as held, waiting or queued, whichever its holds and start time call for. */
    public Job withPendingState(long now) {
        Long startAfter = spec.startAfter();
        if (!allHolds().isEmpty()) {
            return withState(new JobState.Held(), now);
        }
        if (startAfter != null && startAfter > now) {
            return withState(new JobState.Waiting(startAfter), now);
        }
        return withState(state instanceof JobState.Queued ? state : new JobState.Queued(now), now);
    }

    /** A running job keeps running; its holds take effect if it is requeued. */
    public Job withHolds(Holds changed, long now) {
        Job held = edited(job -> {
            job.holds = changed;
            job.modifiedAt = now;
        });
        return isPending() ? held.withPendingState(now) : held;
    }

    public Job withDependencies(Dependencies changed, long now) {
        Job linked = edited(job -> job.dependencies = changed);
        return isPending() ? linked.withPendingState(now) : linked;
    }

    public Job withArray(JobArray changed) {
        return edited(job -> job.array = changed);
    }

    public Job withMembers(ChildSummary changed) {
        return edited(job -> job.members = changed);
    }

    public Job withLineage(TreePosition place) {
        return edited(job -> job.lineage = place);
    }

    /** Creates one of this array's subjobs, as it is before it starts. */
    public Job subjob(int index) {
        return edited(job -> {
            job.id = JobIds.subjob(id, index);
            job.spec = spec.forIndex(index);
            job.undelivered = List.of();
            job.array = null;
            job.members = ChildSummary.NONE;
        });
    }

    /** The job that would start next: this one or, for an array, its first remaining subjob. */
    public Job nextToStart() {
        return array == null || array.remaining().isEmpty()
                ? this
                : subjob(array.remaining().first());
    }

    /** Returns this array as it is after one of its subjobs has started. */
    public Job afterStartOf(int index, long now) {
        Job advanced = withArray(requireNonNull(array).started(index, now)).withDependencies(Dependencies.NONE, now);
        return advanced.instanceCount() > 0
                ? advanced
                : advanced.withState(
                        new JobState.AwaitingChildren(null, new JobOutcome(now, 0, ResourceUsage.NONE, null)), now);
    }

    public @Nullable String comment() {
        return remark == null ? null : remark.text();
    }

    /** Replaces the remark. An unchanged text keeps its cause. */
    public Job withComment(@Nullable String text) {
        return Objects.equals(text, comment())
                ? this
                : edited(job -> job.remark = text == null ? null : JobRemark.Cause.OTHER.remark(text));
    }

    /** Replaces the remark by the opening words of the cause, followed by the given rest. */
    public Job withRemark(JobRemark.Cause cause, String rest) {
        return edited(job -> job.remark = cause.remark(rest));
    }

    /** Gives the job a system hold, because its data cannot be stored or read. */
    public Job afterSetAside(String why, long now) {
        return withHolds(holds.plus(Holds.SYSTEM), now).withRemark(JobRemark.Cause.SET_ASIDE, why);
    }

    public boolean isSetAside() {
        return remark != null
                && remark.cause() == JobRemark.Cause.SET_ASIDE
                && outcome().isEmpty();
    }

    public boolean isReportedDeadlocked() {
        return remark != null && remark.cause() == JobRemark.Cause.DEADLOCKED;
    }

    public Job withUndelivered(String where) {
        return undelivered.size() >= MAX_UNDELIVERED
                ? this
                : edited(job -> job.undelivered =
                        Stream.concat(undelivered.stream(), Stream.of(where)).toList());
    }

    /** Replaces the run of a job that is running or exiting. */
    public Job withRun(Run run) {
        return withState(
                state instanceof JobState.Exiting exiting
                        ? new JobState.Exiting(run, exiting.by(), exiting.requeue())
                        : new JobState.Running(run),
                modifiedAt);
    }

    public Job withRequest(ResourceRequest request) {
        return withSpec(spec.with(request));
    }

    public Job withSpec(JobSpec changed) {
        return edited(job -> job.spec = changed);
    }

    public Job withRunCount(int changed) {
        return edited(job -> job.runCount = changed);
    }

    public Job withBlockedOffset(long changed) {
        return edited(job -> job.blockedOffset = changed);
    }

    public Job withRank(long changed) {
        return edited(job -> job.rank = changed);
    }

    public Job withQueue(String name, long now) {
        return edited(job -> {
            job.queue = name;
            job.queuedAt = now;
            job.modifiedAt = now;
        });
    }

    public Job withVia(List<String> routers) {
        return edited(job -> job.via = routers);
    }

    public Job afterFalseStart() {
        return edited(job -> job.falseStarts++);
    }

    public Job withFailedStarts(FailedStarts changed) {
        return changed.equals(failedStarts) ? this : edited(job -> job.failedStarts = changed);
    }

    /** When a pending job next changes by time alone: when its start time comes, or its retry back-off ends. */
    public OptionalLong nextTimerAt() {
        if (state instanceof JobState.Waiting waiting) {
            return OptionalLong.of(waiting.until());
        }
        Long retryAt = failedStarts.retryAt();
        return isPending() && retryAt != null ? OptionalLong.of(retryAt) : OptionalLong.empty();
    }

    public Job afterEviction() {
        return edited(job -> job.evictions++);
    }

    private Job edited(Consumer<JobDraft> edit) {
        JobDraft draft = new JobDraft();
        edit.accept(draft);
        return draft.toJob();
    }

    /** A mutable copy of this job's fields. */
    private final class JobDraft {
        private long id = id();
        private JobSpec spec = spec();
        private String queue = queue();
        private List<String> via = via();
        private long rank = rank();
        private long queuedAt = queuedAt();
        private JobState state = state();
        private Holds holds = holds();
        private int runCount = runCount();
        private int falseStarts = falseStarts();
        private FailedStarts failedStarts = failedStarts();
        private int evictions = evictions();
        private long modifiedAt = modifiedAt();
        private long waitedSeconds = waitedSeconds();
        private long blockedOffset = blockedOffset();
        private @Nullable JobRemark remark = remark();
        private List<String> undelivered = undelivered();
        private Dependencies dependencies = dependencies();
        private @Nullable JobArray array = array();
        private @Nullable TreePosition lineage = lineage();
        private ChildSummary members = members();

        Job toJob() {
            return new Job(
                    id,
                    spec,
                    queue,
                    via,
                    rank,
                    queuedAt,
                    state,
                    holds,
                    runCount,
                    falseStarts,
                    failedStarts,
                    evictions,
                    submittedAt,
                    modifiedAt,
                    waitedSeconds,
                    blockedOffset,
                    remark,
                    undelivered,
                    dependencies,
                    array,
                    lineage,
                    members);
        }
    }

    /** Whether the job was rerunnable when its active run started, which is all that the run's shepherd knows. */
    public boolean startedRerunnable() {
        return activeRun().map(Run::rerunnableAtStart).orElse(spec().rerunnable());
    }
}
