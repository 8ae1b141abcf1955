package org.partita.core.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.Request;
import org.partita.core.value.Pool;

/**
 * A job as the server and the schedulers know it. Its script and environment are a separate {@link JobInput}.
 *
 * @param via the routing queues that passed it on, in order, whose defaults go before those of its queue
 * @param rank its place in the order of submission, which qorder can swap
 * @param queuedAt when it entered its queue
 * @param runCount how often it has been started; the number of its current or last run
 * @param falseStarts how many of those runs ended before they had opened its output
 * @param failedStarts where it could not start, and so is not sent for a while
 * @param evictions how often it has had to give borrowed nodes back
 * @param waitedSeconds its time in state Q, apart from the present stretch
 * @param blockedOffset with the clock of its class, how much of that time its own limits held it back; see EligibleTimeClocks
 * @param comment what last happened to it, such as a requeue
 * @param undelivered where its runs, or the first few of its subjobs, have left files that they could not deliver
 * @param array present if it is an array, which never runs itself
 * @param lineage present if it is a child, or a subjob of one
 */
@JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = Blank.class)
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
        @Nullable String comment,
        List<String> undelivered,
        Dependencies dependencies,
        @Nullable JobArray array,
        @Nullable Lineage lineage,
        Members members) {

    public static final int MOST_UNDELIVERED = 5;

    private static final Pool<String> QUEUES = new Pool<>();

    public Job {
        queue = QUEUES.shared(queue);
        // JSON leaves out what is blank.
        via = requireNonNullElse(via, List.of());
        undelivered = requireNonNullElse(undelivered, List.of());
        holds = requireNonNullElse(holds, Holds.NONE);
        failedStarts = requireNonNullElse(failedStarts, FailedStarts.NONE);
        dependencies =
                (dependencies == null || dependencies.equals(Dependencies.NONE)) ? Dependencies.NONE : dependencies;
        members = requireNonNullElse(members, Members.NONE);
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
                        Members.NONE)
                .pending(now);
    }

    public Request request() {
        return spec.request();
    }

    /** The letter that PBS shows while it is live. */
    public char letter() {
        return state instanceof JobState.Queued && isArray() && hasStarted() ? 'B' : state.letter();
    }

    public boolean isArray() {
        return array != null;
    }

    public boolean isSubjob() {
        return JobIds.isSubjob(id);
    }

    /** The job that it is a member of. */
    public OptionalLong head() {
        if (isSubjob()) {
            return OptionalLong.of(JobIds.numberOf(id));
        }
        return lineage == null ? OptionalLong.empty() : OptionalLong.of(lineage.parent());
    }

    /** The number of the job at the top of its tree, which may be its own. */
    public long root() {
        return lineage == null ? JobIds.numberOf(id) : lineage.root();
    }

    public int depth() {
        return lineage == null ? 0 : lineage.depth();
    }

    public boolean isInTree() {
        return lineage != null || members.children() > 0 || members.finished() > 0;
    }

    /** The number of the run whose children stand; 0 once that run is to be done again. */
    public int standingRun() {
        return isPending() || (state instanceof JobState.Exiting exiting && exiting.requeue()) ? 0 : runCount;
    }

    /** Whether a run of its parent submitted it that has been given up. */
    public boolean isLeftOverFrom(Job head) {
        return !isSubjob() && lineage != null && lineage.run() > 0 && lineage.run() != head.standingRun();
    }

    /** Who deleted it, even if it has yet to finish. */
    public Optional<String> deletedBy() {
        if (state instanceof JobState.Exiting exiting) {
            return exiting.requeue() ? Optional.empty() : Optional.of(exiting.by());
        }
        return (state instanceof JobState.Begun begun ? Optional.of(begun.own()) : outcome()).map(Outcome::deletedBy);
    }

    public boolean isDeleted() {
        return deletedBy().isPresent();
    }

    /** Whether this is its present run, and has not been told to end. */
    public boolean isRunning(RunId run) {
        return state instanceof JobState.Running && runId().equals(run);
    }

    public Run.Wait waitPhase() {
        return state instanceof JobState.Running running && running.run().pause() != null
                ? running.run().pause().phase()
                : Run.Wait.NONE;
    }

    public boolean holdsAnything() {
        return activeRun().stream()
                .flatMap(run -> run.heldParts().stream())
                .anyMatch(part -> !part.taken().isEmpty());
    }

    /** How many runs it stands for: an array, one for each subjob that has yet to start. */
    public int copies() {
        return array == null ? 1 : array.remaining().size();
    }

    public boolean hasStarted() {
        return array == null ? runCount > 0 : array.beganAt() != null;
    }

    /** How it finished, if it has. */
    public Optional<Outcome> outcome() {
        return state instanceof JobState.Finished finished ? Optional.of(finished.outcome()) : Optional.empty();
    }

    /** With the system hold that PBS shows for a job that waits for others. */
    public Holds allHolds() {
        return dependencies.areBlocking() ? holds.plus(Holds.SYSTEM) : holds;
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
        if (state instanceof JobState.Begun begun) {
            return Optional.ofNullable(begun.run());
        }
        return state instanceof JobState.Finished finished ? Optional.ofNullable(finished.run()) : activeRun();
    }

    public boolean isSuspended() {
        return state instanceof JobState.Running running && running.run().isSuspended();
    }

    /** Whether a scheduler has to find room for it: it is queued, or suspended and free to go on. */
    public boolean awaitsRoom() {
        return state instanceof JobState.Queued
                || (isSuspended() && !activeRun().orElseThrow().isPinned() && waitPhase() != Run.Wait.WAITING);
    }

    /** How long it has been in state Q in all. */
    public long queuedSeconds(long now) {
        return waitedSeconds + (state instanceof JobState.Queued queued ? Math.max(0, now - queued.eligibleAt()) : 0);
    }

    public RunId runId() {
        return new RunId(id, runCount);
    }

    public Job in(JobState next, long now) {
        return edited(job -> {
            job.waitedSeconds = next.equals(state) ? waitedSeconds : queuedSeconds(now);
            job.state = next;
            job.modifiedAt = now;
            if (spec.options().has(JobAttributes.COMMENT) && outdatesComment(next)) {
                job.spec = spec.with(spec.options().without(JobAttributes.COMMENT));
            }
        });
    }

    /** An operator's comment is about the state that the job was in, or about a hold or a delay that comes with it. */
    private boolean outdatesComment(JobState next) {
        return next.getClass() != state.getClass()
                && !(isPending() && (next instanceof JobState.Held || next instanceof JobState.Waiting));
    }

    public Job started(Run run) {
        return in(new JobState.Running(run), run.startedAt()).edited(job -> {
            job.runCount++;
            job.members = members.forNewRun();
            job.dependencies = Dependencies.NONE;
            job.comment = null;
        });
    }

    /** The job in whichever of the three pending states its holds and start time call for. */
    public Job pending(long now) {
        Long startAfter = spec.startAfter();
        if (!allHolds().isEmpty()) {
            return in(new JobState.Held(), now);
        }
        if (startAfter != null && startAfter > now) {
            return in(new JobState.Waiting(startAfter), now);
        }
        return in(state instanceof JobState.Queued ? state : new JobState.Queued(now), now);
    }

    /** A running job keeps running; its holds count if it is requeued. */
    public Job withHolds(Holds changed, long now) {
        Job held = edited(job -> {
            job.holds = changed;
            job.modifiedAt = now;
        });
        return isPending() ? held.pending(now) : held;
    }

    public Job withDependencies(Dependencies changed, long now) {
        Job linked = edited(job -> job.dependencies = changed);
        return isPending() ? linked.pending(now) : linked;
    }

    public Job withArray(JobArray changed) {
        return edited(job -> job.array = changed);
    }

    public Job withMembers(Members changed) {
        return edited(job -> job.members = changed);
    }

    public Job withLineage(Lineage place) {
        return edited(job -> job.lineage = place);
    }

    /** For an array: one of its subjobs, as it is before it starts. */
    public Job subjob(int index) {
        return edited(job -> {
            job.id = JobIds.subjob(id, index);
            job.spec = spec.forIndex(index);
            job.undelivered = List.of();
            job.array = null;
            job.members = Members.NONE;
        });
    }

    /** What would start next: for an array that waits, its first subjob that does. */
    public Job next() {
        return array == null || array.remaining().isEmpty()
                ? this
                : subjob(array.remaining().first());
    }

    /** For an array: itself once a subjob has started. */
    public Job afterStartOf(int index, long now) {
        Job advanced = withArray(requireNonNull(array).started(index, now)).withDependencies(Dependencies.NONE, now);
        return advanced.copies() > 0
                ? advanced
                : advanced.in(new JobState.Begun(null, new Outcome(now, 0, Usage.NONE, null)), now);
    }

    public Job withComment(@Nullable String text) {
        return edited(job -> job.comment = text);
    }

    public Job withUndelivered(String where) {
        return undelivered.size() >= MOST_UNDELIVERED
                ? this
                : edited(job -> job.undelivered =
                        Stream.concat(undelivered.stream(), Stream.of(where)).toList());
    }

    /** For a job that is on nodes. */
    public Job withRun(Run run) {
        return in(
                state instanceof JobState.Exiting exiting
                        ? new JobState.Exiting(run, exiting.by(), exiting.requeue())
                        : new JobState.Running(run),
                modifiedAt);
    }

    public Job withRequest(Request request) {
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

    /** When time alone next changes a job that has yet to start: its start time comes, or its back-off ends. */
    public OptionalLong dueAt() {
        if (state instanceof JobState.Waiting waiting) {
            return OptionalLong.of(waiting.until());
        }
        Long retryAt = failedStarts.retryAt();
        return isPending() && retryAt != null ? OptionalLong.of(retryAt) : OptionalLong.empty();
    }

    public Job evictedOnceMore() {
        return edited(job -> job.evictions++);
    }

    private Job edited(Consumer<JobDraft> edit) {
        JobDraft draft = new JobDraft(this);
        edit.accept(draft);
        return draft.job();
    }
}
