package org.partita.sched.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.RunEndCharges;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.ResourceUsage;
import org.partita.core.proposal.ProposalResult;
import org.partita.core.proposal.ProposalValidator;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.sched.daemon.SchedulerClock;
import org.partita.sched.daemon.SchedulerLoop;

/** Runs the daemon's own {@link SchedulerLoop} second by second, against a stand-in for the server. */
class SimulatorMatchesDaemonTest implements SchedulerClock {
    private final Deque<FromSched> sent = new ArrayDeque<>();
    private final SchedulerLoop scheduler = new SchedulerLoop(Sched.DEFAULT, sent::add, this, (source, alarm, done) -> {
        throw new AssertionError("no program is configured");
    });
    private final MutableClusterState state = new MutableClusterState();
    private final Map<Long, Long> starts = new HashMap<>();
    private long now;

    @ParameterizedTest
    @CsvSource({
        "1, policy=responsive",
        "2, policy=responsive",
        "3, policy=responsive",
        "4, policy=responsive",
        "5, backfill_depth=3",
        "6, backfill_order=shortest",
        "7, fair_share=true",
        "8, job_sort_formula=ncpus*eligible_time",
        "9, dedicated_time=01/01/1970 00:30 01/01/1970 00:45"
    })
    void theDaemonStartsEveryJobWhenTheSimulatorDoes(long seed, String setting) {
        TraceReplay replay = TestTraces.replay(
                TestTraces.random(seed), setting, "responsive_max_wait=1234", "scheduler_iteration=70");
        SimulationScenario scenario = replay.scenario();
        scenario.cluster().forEach(state::apply);
        scheduler.received(new ToSched.Snapshot(true, true, scenario.cluster()));
        for (now = scenario.from(); starts.size() < scenario.tasks().size() && now < 100_000; now++) {
            scenario.tasks().forEach(this::endIfDue);
            scenario.tasks().stream()
                    .filter(task -> task.job().submittedAt() == now)
                    .forEach(task -> commit(new Change.PutJob(task.job())));
            scheduler.runDueWork(() -> false);
            while (!sent.isEmpty()) {
                if (sent.remove() instanceof FromSched.Proposal proposal) {
                    proposal.starts().forEach(this::start);
                    scheduler.received(new ToSched.ProposalResponse(proposal.id(), List.of()));
                    scheduler.runDueWork(() -> false);
                }
            }
        }
        Map<Long, Long> simulated = new HashMap<>();
        TestTraces.results(replay).forEach((job, result) -> simulated.put(job, result.start()));
        assertThat(starts).hasSameSizeAs(scenario.tasks()).isEqualTo(simulated);
    }

    private void start(FromSched.Start start) {
        ProposalResult.Accepted accepted = (ProposalResult.Accepted)
                new ProposalValidator(state, Sched.DEFAULT, "host", node -> false, now).validate(start);
        accepted.jobs().forEach(job -> commit(new Change.PutJob(job)));
        starts.put(start.job(), now);
    }

    private void endIfDue(SimulatedJob task) {
        Long start = starts.get(task.job().id());
        if (start != null && start + task.runSeconds() == now) {
            Job job = state.job(task.job().id()).orElseThrow();
            RunEndCharges.changes(state, job, new JobOutcome(now, 0, ResourceUsage.NONE, null), true, now)
                    .forEach(this::commit);
            commit(new Change.RemoveJob(job.id()));
        }
    }

    private void commit(Change change) {
        state.apply(change);
        scheduler.received(new ToSched.Delta(List.of(change)));
    }

    @Override
    public long epochSecond() {
        return now;
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Duration elapsed() {
        return Duration.ofSeconds(now);
    }
}
