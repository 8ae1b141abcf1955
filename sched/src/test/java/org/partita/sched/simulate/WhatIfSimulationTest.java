package org.partita.sched.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.partita.core.api.SchedulerSnapshot;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.sched.fixture.PlannerFixture;

class WhatIfSimulationTest {
    private static final long NOW = PlannerFixture.START + 40;

    private final PlannerFixture cluster = new PlannerFixture(
            ModelFixtures.node("a"), ModelFixtures.queue("express").set(Queue.PRIORITY, "200"));

    @Test
    void itShowsWhichJobsMoveAndWhatItAssumed() {
        cluster.submitRunning("ncpus=4,walltime=100", "a");
        cluster.submit("ncpus=4,walltime=1000");
        cluster.submit("ncpus=4,walltime=10");
        cluster.submit("ncpus=4");
        cluster.submit("ncpus=5,walltime=10");
        cluster.set(Sched.SCHEDULING, "false");
        assertThat(compare("job_sort_key=walltime LOW").text()).isEqualTo("""
                Scheduler default      Present  Changed
                Jobs run                     3        3
                Jobs unfinished              1        1
                Mean wait (s)              770      440
                Mean bounded slowdown    38.44     5.11
                Longest wait (s)          1110     1110
                Utilisation             100.0%   100.0%
                Last end after (s)        1570     1570

                Jobs that move: 2
                Job     User  CPUs  Starts in  Would start in     Change
                3.srv  alice     4   00:17:40        00:01:00  -00:16:40
                2.srv  alice     4   00:01:00        00:01:10  +00:00:10

                This assumes that every job runs for its whole walltime, and that no job is submitted, released or deleted.
                Jobs without a walltime: 1. Each is taken to run for 00:08:20 more, which is a guess; see --assume.
                """);
    }

    @Test
    void aVictimIsSuspendedRequeuedOrDeletedAsThePolicySays() {
        cluster.submitRunning("ncpus=4,walltime=100", "a");
        cluster.submitTo("express", "ncpus=4,walltime=10");
        cluster.set(PolicyAttributes.PREEMPTIVE, "false");
        PolicyComparison suspending = compare("preemptive_sched=true");
        assertThat(suspending.moves()).containsExactly(move(2, NOW + 60, NOW));
        assertThat(suspending.changed().makespan()).isEqualTo(70);
        assertThat(compare("preemptive_sched=true", "preempt_order=R").moves())
                .containsExactly(move(2, NOW + 60, NOW + 1), move(1, PlannerFixture.START, NOW + 11));
        assertThat(compare("preemptive_sched=true", "preempt_order=D").moves())
                .containsExactly(move(1, PlannerFixture.START, null), move(2, NOW + 60, NOW + 1));
    }

    @Test
    void jobsPastTheirWalltimeEndAtOnceAndThoseThatShrinkRunAsLongAsTheyMay() {
        cluster.submitRunning("ncpus=4,walltime=5", "a");
        cluster.submit("ncpus=4,min_walltime=10,max_walltime=70");
        PolicyComparison comparison = compare();
        assertThat(comparison.present().makespan()).isEqualTo(71);
        assertThat(comparison.jobsWithoutWalltime()).isZero();
        assertThat(comparison.moves()).isEmpty();
    }

    @Test
    void anEmptyQueueGivesZeros() {
        assertThat(compare("policy=responsive").changed()).isEqualTo(new SimulationSummary(0, 0, 0, 0, 0, 0, 0));
    }

    @Test
    void eachSchedulerOfAScenarioKeepsItsOwnPolicy() {
        cluster.put(
                ModelFixtures.sched("other")
                        .set(Sched.PARTITIONS, "p")
                        .set(PolicyAttributes.JOB_SORT_KEY, "walltime LOW"),
                ModelFixtures.queue("inp").set(Queue.PARTITION, "p"),
                ModelFixtures.node("b").set(Node.PARTITION, "p"));
        List<Change> objects = cluster.state().asChanges().toList();
        for (String queue : List.of("workq", "inp")) {
            cluster.submitTo(queue, "ncpus=4,walltime=100");
            cluster.submitTo(queue, "ncpus=4,walltime=10");
        }
        List<SimulatedJob> tasks = cluster.state().jobs().stream()
                .map(job -> new SimulatedJob(job, 50))
                .toList();
        Map<Long, SimulatedJobResult> results =
                SchedulingSimulator.run(new SimulationScenario(objects, ZoneOffset.UTC, NOW, tasks), done -> {});
        assertThat(new TreeMap<>(results).values())
                .map(result -> result.start() - NOW)
                .containsExactly(0L, 50L, 10L, 0L);
    }

    private PolicyComparison compare(String... settings) {
        SchedulerSnapshot snapshot = new SchedulerSnapshot(
                Sched.DEFAULT, NOW, "UTC", cluster.state().asChanges().toList());
        return new WhatIfSimulation(snapshot, PolicyOverrides.parse(List.of(), List.of(settings)), 500)
                .compare(done -> {});
    }

    private static PolicyComparison.Move move(long job, long present, @Nullable Long changed) {
        return new PolicyComparison.Move(job + ".srv", "alice", 4, present, changed);
    }
}
