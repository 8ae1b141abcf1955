package org.partita.tests.ensemble;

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
import org.partita.core.fixture.Build;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Outcome;
import org.partita.core.job.RunId;
import org.partita.core.state.Change;
import org.partita.core.wire.Launch;
import org.partita.server.accounting.Stretch;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Invariants;
import org.partita.server.machine.job.JobControl;
import org.partita.server.writer.FakeStore;

/** Holds what happens on the nodes and what users were told against what the database has recorded. */
final class Referee implements FakeShepherds.Witness {
    final RuleChecker rules = new RuleChecker();

    private final FakeStore database;
    private final Scripts scripts;
    private final Map<Long, Job> recorded = new LinkedHashMap<>();
    private final Set<RunId> ordered = new HashSet<>();
    private final Set<RunId> closed = new HashSet<>();
    private final Set<RunId> begun = new HashSet<>();
    private final Map<RunId, Integer> exits = new HashMap<>();
    private final Set<Stretch.Key> stretches = new HashSet<>();
    private final Set<Long> acknowledged = new HashSet<>();
    private final Set<Long> doomed = new HashSet<>();
    private final Set<Long> waived = new HashSet<>();
    private final Set<String> keys = new HashSet<>();
    private int read;

    Referee(FakeStore database, Scripts scripts) {
        this.database = database;
        this.scripts = scripts;
    }

    /** Takes in what has been committed since the last call. */
    void check() {
        List<Entry> log = database.log();
        if (read < log.size()) {
            log.subList(read, log.size()).forEach(this::take);
            log.subList(read, log.size()).forEach(rules::take);
            read = log.size();
            Invariants.check(database.stored());
        }
    }

    void acknowledged(long job) {
        require(database.job(job).isPresent(), job, "was acknowledged and is not stored");
        require(acknowledged.add(job), job, "was the answer to two submissions");
    }

    void asked(long job, JobControl.Operation operation) {
        if (operation instanceof JobControl.Delete) {
            doomed.add(job);
        } else if (operation instanceof JobControl.Release release
                && release.holds().neededRole() == Role.MANAGER) {
            waived.add(JobIds.numberOf(job));
        }
    }

    void deleted(long job) {
        require(
                database.job(job).orElseThrow().isDeleted()
                        || database.stored().job(job).isEmpty(),
                job,
                "goes on after its deletion was acknowledged");
    }

    @Override
    public void began(Launch launch) {
        check();
        RunId run = launch.run();
        require(ordered.contains(run), run.job(), "runs without a recorded start");
        require(begun.add(run), run.job(), "has run twice without a recorded requeue");
        rules.began(launch);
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

    /** For a cluster in which all work is over. */
    void checkTheEnd() {
        assertThat(recorded.keySet()).as("the stored jobs").containsAll(acknowledged);
        assertThat(closed).as("the runs with an accounting record").isEqualTo(ordered);
        assertThat(stretches).as("time on nodes that never ended").isEmpty();
        for (Job job : recorded.values()) {
            Outcome outcome = job.outcome().orElseThrow();
            if (job.isArray() && isLeftAlone(job)) {
                scripts.planOf(job.id())
                        .map(plan -> Build.pairs(plan.attributes()).get("array_indices_submitted"))
                        .map(range -> Integer.parseInt(range.substring("1-".length())))
                        .ifPresent(last -> IntStream.rangeClosed(1, last)
                                .forEach(index -> require(
                                        recorded.containsKey(job.subjob(index).id()),
                                        job.id(),
                                        "has lost its subjob " + index)));
            } else if (!job.isArray() && outcome.isSuccess()) {
                require(Objects.equals(exits.get(job.runId()), 0), job.id(), "has succeeded, and its script has not");
            } else if (!job.isArray() && isLeftAlone(job) && job.spec().rerunnable()) {
                // A parent uses up walltime while its children are held.
                require(
                        exits.containsKey(job.runId())
                                || job.request().longestSeconds()
                                        < (job.members().parental() ? 100 : 60),
                        job.id(),
                        "was given up: " + job.comment());
            }
        }
    }

    private boolean isLeftAlone(Job job) {
        // A reservation ends its jobs.
        return !doomed.contains(job.id())
                && !job.queue().matches("[RSM]\\d+")
                && !job.outcome().orElseThrow().isDropped()
                && job.head().stream()
                        .allMatch(head -> recorded.get(head).isArray() && isLeftAlone(recorded.get(head)));
    }

    private void take(Entry entry) {
        if (!(entry.change() instanceof Change.PutJob put)) {
            return;
        }
        Job job = put.job();
        Job before = recorded.put(job.id(), job);
        require(before == null || before.outcome().isEmpty(), job.id(), "has changed after it finished");
        if (entry.payload() != null) {
            require(before == null && keys.add(entry.payload().idempotencyKey()), job.id(), "was submitted twice");
        }
        if (job.activeRun().isPresent() && ordered.add(job.runId())) {
            require(before == null || before.isPending(), job.id(), "was started again without a requeue");
            checkDependencies(job);
        }
        require(
                job.activeRun().isEmpty() || !closed.contains(job.runId()),
                job.id(),
                "is back in a run that has ended");
        if (entry.postings().ended() != null) {
            require(closed.add(entry.postings().ended().job().runId()), job.id(), "is accounted twice");
        }
        for (Stretch stretch : entry.postings().stretches()) {
            require(
                    stretch.to() == null ? stretches.add(stretch.key()) : stretches.remove(stretch.key()),
                    job.id(),
                    "has time on a node that does not add up");
            require(
                    stretch.to() == null || stretch.to() >= stretch.from(),
                    job.id(),
                    "has time on a node that runs backwards");
        }
    }

    private void checkDependencies(Job job) {
        String depend =
                Build.pairs(scripts.planOf(job.id()).orElseThrow().attributes()).get("depend");
        if (depend != null && !waived.contains(JobIds.numberOf(job.id()))) {
            String[] words = depend.split(":", -1);
            Optional<Outcome> awaited = recorded.get(Long.parseLong(words[1])).outcome();
            require(
                    awaited.filter(outcome ->
                                    words[0].equals("afterany") || outcome.isSuccess() == words[0].equals("afterok"))
                            .isPresent(),
                    job.id(),
                    "was started in spite of " + depend);
        }
    }

    private static void require(boolean holds, long job, String otherwise) {
        if (!holds) {
            throw new AssertionError("job " + JobIds.brief(job) + " " + otherwise);
        }
    }
}
