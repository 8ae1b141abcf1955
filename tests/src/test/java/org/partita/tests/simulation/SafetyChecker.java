package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.partita.core.attribute.Role;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.RunId;
import org.partita.core.state.Change;
import org.partita.core.wire.LaunchSpec;
import org.partita.server.accounting.record.EndedRun;
import org.partita.server.accounting.record.UsageInterval;
import org.partita.server.job.command.JobControl;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.StateInvariants;
import org.partita.server.state.writer.FakeStateStore;

/**
 * Checks the simulation's safety properties, by comparing what happens on the nodes and what users were told with what
 * the database has recorded. No job may be lost, run twice without a requeue, or be accounted twice.
 */
final class SafetyChecker implements FakeShepherds.RunListener {
    final CrossFeatureRuleChecker rules = new CrossFeatureRuleChecker();

    private final FakeStateStore database;
    private final JobScriptSimulator scripts;
    private final Map<Long, Job> recordedJobs = new LinkedHashMap<>();
    private final Set<RunId> recordedStarts = new HashSet<>();
    private final Set<RunId> accountedRuns = new HashSet<>();
    private final Set<RunId> begunRuns = new HashSet<>();
    private final Map<RunId, Integer> exits = new HashMap<>();
    private final Set<UsageInterval.Key> openIntervals = new HashSet<>();
    private final Set<Long> acknowledged = new HashSet<>();
    private final Set<Long> deleteRequested = new HashSet<>();
    private final Set<Long> dependenciesWaived = new HashSet<>();
    private final Set<String> idempotencyKeys = new HashSet<>();
    private int entriesChecked;

    SafetyChecker(FakeStateStore database, JobScriptSimulator scripts) {
        this.database = database;
        this.scripts = scripts;
    }

    /** Checks the changes that have been committed since the last call. */
    void check() {
        List<ChangeEntry> log = database.log();
        if (entriesChecked < log.size()) {
            log.subList(entriesChecked, log.size()).forEach(this::checkEntry);
            log.subList(entriesChecked, log.size()).forEach(rules::checkEntry);
            entriesChecked = log.size();
            StateInvariants.check(database.stored());
        }
    }

    void acknowledged(long job) {
        require(database.job(job).isPresent(), job, "was acknowledged and is not stored");
        require(acknowledged.add(job), job, "was the answer to two submissions");
    }

    void operationRequested(long job, JobControl.Operation operation) {
        if (operation instanceof JobControl.Delete) {
            deleteRequested.add(job);
        } else if (operation instanceof JobControl.Release release
                && release.holds().requiredRole() == Role.MANAGER) {
            dependenciesWaived.add(JobIds.numberOf(job));
        }
    }

    void deletionAcknowledged(long job) {
        require(
                database.job(job).orElseThrow().isDeleted()
                        || database.stored().job(job).isEmpty(),
                job,
                "goes on after its deletion was acknowledged");
    }

    @Override
    public void began(LaunchSpec launchSpec) {
        check();
        RunId run = launchSpec.run();
        require(recordedStarts.contains(run), run.job(), "runs without a recorded start");
        require(begunRuns.add(run), run.job(), "has run twice without a recorded requeue");
        rules.began(launchSpec);
    }

    @Override
    public void exited(RunId run, int status) {
        exits.put(run, status);
    }

    @Override
    public void killed(RunId run) {
        require(
                database.stored()
                        .job(run.job())
                        .filter(job ->
                                job.activeRun().isPresent() && job.runId().equals(run))
                        .isEmpty(),
                run.job(),
                "was killed in a run that the database holds for current");
    }

    /** Makes the checks that apply once all work has finished. */
    void checkFinalState() {
        assertThat(recordedJobs.keySet()).as("the stored jobs").containsAll(acknowledged);
        assertThat(accountedRuns).as("the runs with an accounting record").isEqualTo(recordedStarts);
        assertThat(openIntervals).as("time on nodes that never ended").isEmpty();
        for (Job job : recordedJobs.values()) {
            JobOutcome outcome = job.outcome().orElseThrow();
            if (job.isArray() && isUndisturbed(job)) {
                scripts.planOf(job.id())
                        .map(plan -> ModelFixtures.parsePairs(plan.attributes()).get("array_indices_submitted"))
                        .map(range -> Integer.parseInt(range.substring("1-".length())))
                        .ifPresent(last -> IntStream.rangeClosed(1, last)
                                .forEach(index -> require(
                                        recordedJobs.containsKey(
                                                job.subjob(index).id()),
                                        job.id(),
                                        "has lost its subjob " + index)));
            } else if (!job.isArray() && outcome.isSuccess()) {
                require(Objects.equals(exits.get(job.runId()), 0), job.id(), "has succeeded, and its script has not");
            } else if (!job.isArray() && isUndisturbed(job) && job.spec().rerunnable()) {
                // A parent may exceed its walltime, which runs while its children are held.
                require(
                        exits.containsKey(job.runId())
                                || job.request().walltimeOrDefault()
                                        < (job.members().parental() ? 100 : 60),
                        job.id(),
                        "was given up: " + job.comment());
            }
        }
    }

    private boolean isUndisturbed(Job job) {
        // A job in a reservation's queue may have been ended by the reservation.
        return !deleteRequested.contains(job.id())
                && !job.queue().matches("[RSM]\\d+")
                && !job.outcome().orElseThrow().isDropped()
                && job.parentOrArrayId().stream()
                        .allMatch(head -> recordedJobs.get(head).isArray() && isUndisturbed(recordedJobs.get(head)));
    }

    private void checkEntry(ChangeEntry entry) {
        if (!(entry.change() instanceof Change.PutJob put)) {
            return;
        }
        Job job = put.job();
        Job before = recordedJobs.put(job.id(), job);
        require(before == null || before.outcome().isEmpty(), job.id(), "has changed after it finished");
        if (entry.payload() != null) {
            require(
                    before == null && idempotencyKeys.add(entry.payload().idempotencyKey()),
                    job.id(),
                    "was submitted twice");
        }
        if (job.activeRun().isPresent() && recordedStarts.add(job.runId())) {
            require(before == null || before.isPending(), job.id(), "was started again without a requeue");
            checkDependencies(job);
        }
        require(
                job.activeRun().isEmpty() || !accountedRuns.contains(job.runId()),
                job.id(),
                "is back in a run that has ended");
        for (EndedRun ended : entry.records(EndedRun.class)) {
            require(accountedRuns.add(ended.job().runId()), job.id(), "is accounted twice");
        }
        for (UsageInterval interval : entry.records(UsageInterval.class)) {
            require(
                    interval.to() == null ? openIntervals.add(interval.key()) : openIntervals.remove(interval.key()),
                    job.id(),
                    "has time on a node that does not add up");
            require(
                    interval.to() == null || interval.to() >= interval.from(),
                    job.id(),
                    "has time on a node that runs backwards");
        }
    }

    private void checkDependencies(Job job) {
        String depend = ModelFixtures.parsePairs(
                        scripts.planOf(job.id()).orElseThrow().attributes())
                .get("depend");
        if (depend != null && !dependenciesWaived.contains(JobIds.numberOf(job.id()))) {
            String[] words = depend.split(":", -1);
            Optional<JobOutcome> awaited =
                    recordedJobs.get(Long.parseLong(words[1])).outcome();
            require(
                    awaited.filter(outcome ->
                                    words[0].equals("afterany") || outcome.isSuccess() == words[0].equals("afterok"))
                            .isPresent(),
                    job.id(),
                    "was started in spite of " + depend);
        }
    }

    private static void require(boolean condition, long job, String message) {
        if (!condition) {
            throw new AssertionError("job " + JobIds.formatShort(job) + " " + message);
        }
    }
}
