package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.state.Actor;
import org.partita.server.StateMachineFixture;
import org.partita.server.partition.command.PartitionAdviser;
import org.partita.server.state.ChangeAction;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/**
 * Tests splitting a scheduler's work. Queues red and blue are confined to the nodes of their colour by default_chunk,
 * and queue tied has a node of its own.
 */
class SchedulerSplitTest {
    private final InProcessCluster cluster = new InProcessCluster();

    @BeforeEach
    void configure() {
        List.of("r1", "r2", "b1", "b2", "t1").forEach(cluster::startMom);
        cluster.runUntilIdle();
        cluster.qmgr("create resource colour type=string flag=h");
        cluster.server.createQueue("red", "default_chunk.colour=red");
        cluster.server.createQueue("blue", "default_chunk.colour=blue");
        cluster.server.createQueue("tied");
        cluster.qmgr(
                "delete queue workq",
                "set server default default_queue=red",
                "set node r1 resources_available.colour=red",
                "set node r2 resources_available.colour=red",
                "set node b1 resources_available.colour=blue",
                "set node b2 resources_available.colour=blue",
                "set node t1 queue=tied");
    }

    /** Fills red and half of blue, and leaves a wide job waiting in each. Returns the job that runs in blue. */
    private long load() {
        IntStream.range(0, 4).forEach(i -> cluster.submit("red", "select=2:ncpus=4,walltime=9000"));
        long half = cluster.submit("blue", "ncpus=4,walltime=1000");
        cluster.submit("blue", "select=2:ncpus=4,walltime=1000");
        return half;
    }

    private void splitAtOnce() {
        cluster.qmgr("set server default auto_sched=true auto_sched_pass_time=0 auto_sched_quiet_time=10");
        cluster.advance(2);
    }

    private PartitionAdvice advice() {
        return PartitionAdviser.advise(cluster.server.view());
    }

    @Test
    void theSuggestionReplaysWhileJobsRun() {
        long half = load();
        PartitionAdvice advice = advice();
        assertThat(advice.groups())
                .map(group -> group.queues() + " " + group.nodes() + " " + group.partition())
                .containsExactly("[red] [r1, r2] null", "[blue] [b1, b2] blue", "[tied] [t1] tied");
        advice.directives()
                .forEach(line -> cluster.qmgr(line.replace(" = ", "=").replace("server", "server default")));
        long job = cluster.submit("tied", "ncpus=1");
        cluster.advance(2);
        assertThat(cluster.states(half, job)).isEqualTo("RR");
        assertThat(cluster.autoSchedulers()).containsExactly("auto.blue", "auto.tied");
        assertThat(advice().directives()).isEmpty();
    }

    @Test
    void aSharedHostAnOpenQueueOrOneJobJoinsGroups() {
        long job = cluster.submitOnly(ALICE, 9, "select=1:colour=blue", "queue=red,Hold_Types=u");
        assertThat(advice().groups())
                .map(PartitionAdvice.Group::queues)
                .map(Set::copyOf)
                .containsExactly(Set.of("red", "blue"), Set.of("tied"));
        cluster.server.delete(job);
        cluster.qmgr("set node t1 resources_available.host=b1");
        assertThat(advice().groups())
                .map(PartitionAdvice.Group::queues)
                .map(Set::copyOf)
                .containsExactly(Set.of("red"), Set.of("blue", "tied"));
        cluster.server.createQueue("any");
        assertThat(advice().groups()).hasSize(1);
        assertThat(advice().directives()).isEmpty();
    }

    @Test
    void aGroupWithAReservationIsNotMoved() {
        String queue = new ReservationFixture(cluster).reserve("start=100 duration=60 select=1:colour=blue");
        assertThat(advice().groups().get(1).staysBecause()).isEqualTo("node b1 is in reservation " + queue);
        assertThat(advice().directives()).noneMatch(line -> line.contains("blue"));
    }

    @Test
    void shortPassesOrSomethingThatAllShareKeepOneScheduler() {
        cluster.qmgr("set server default auto_sched=true");
        load();
        cluster.advance(5);
        assertThat(cluster.autoSchedulers()).isEmpty();
        cluster.qmgr("set server default resources_available.ncpus=100");
        splitAtOnce();
        assertThat(cluster.autoSchedulers()).isEmpty();
        cluster.qmgr("unset server default resources_available.ncpus");
        IntStream.range(0, 3).forEach(i -> cluster.submit("red", "ncpus=4"));
        cluster.advance(1);
        assertThat(cluster.autoSchedulers()).containsExactly("split.blue");
        cluster.qmgr("set server default lend_enable=true");
        assertThat(cluster.autoSchedulers()).isEmpty();
    }

    @Test
    void aSplitChangesNoQueueOrNodeSurvivesARestartAndEndsWithTheNeed() {
        long half = load();
        List<ConfigObject> queues = List.copyOf(cluster.server.view().all(ObjectKind.QUEUE));
        splitAtOnce();
        cluster.restartServer();
        cluster.advance(20);
        assertThat(cluster.autoSchedulers()).containsExactly("split.blue");
        assertThat(cluster.server.view().all(ObjectKind.QUEUE)).containsExactlyElementsOf(queues);
        assertThat(cluster.server.view().all(ObjectKind.PARTITION)).isEmpty();
        assertThat(cluster.explain(half + 1).scheduler()).isEqualTo("split.blue");
        cluster.qmgr("set server default auto_sched_pass_time=1");
        cluster.advance(12);
        assertThat(cluster.autoSchedulers()).isEmpty();
        cluster.server.delete(half);
        cluster.advance(12);
        assertThat(cluster.states(half + 1)).isEqualTo("R");
    }

    @Test
    void usageInOneGroupCountsInTheOtherAndSoDoesALaterPolicy() {
        long half = cluster.submitOnly(BOB, 60, "select=2:ncpus=4", "queue=blue");
        IntStream.range(0, 6).forEach(i -> cluster.submit("red", "select=2:ncpus=4"));
        cluster.submit("tied", "ncpus=4");
        long hers = cluster.submitOnly(ALICE, 60, "select=2:ncpus=4", "queue=blue");
        long his = cluster.submitOnly(BOB, 60, "select=2:ncpus=4", "queue=blue");
        splitAtOnce();
        assertThat(cluster.autoSchedulers()).containsExactly("split.blue");
        cluster.qmgr("set sched default fair_share=true");
        cluster.advance(60);
        assertThat(cluster.states(half, hers, his)).isEqualTo("FQR");
        assertThat(cluster.fairshareUsage("default", "bob")).isEqualTo(62 * 8);
    }

    @Test
    void aJobThatSpansGroupsUndoesTheSplitAndDoesNotDelayTheOthersTopJob() {
        cluster.qmgr("set sched default backfill_depth=5");
        load();
        splitAtOnce();
        assertThat(cluster.autoSchedulers()).containsExactly("split.blue");
        cluster.server.store.pauseCommits();
        cluster.server.writer.execute(
                StateMachineFixture.submission(ALICE, "select=1:ncpus=4:colour=blue,walltime=5000", "queue=red"));
        cluster.server.store.finishCommit();
        // The default scheduler plans before the undoing of the split has been committed.
        cluster.runUntilIdle();
        cluster.server.store.resumeCommits();
        cluster.advance(2);
        assertThat(cluster.autoSchedulers()).isEmpty();
        assertThat(cluster.comment(6)).contains("conflict with reservation or top job");
    }

    @Test
    void aChangeOfConfigurationThatJoinsGroupsUndoesItToo() {
        load();
        splitAtOnce();
        cluster.server.createQueue("any");
        cluster.advance(1);
        assertThat(cluster.autoSchedulers()).isEmpty();
    }

    @Test
    void aDeputyThatStaysDownGivesItsQueuesBack() {
        long half = load();
        splitAtOnce();
        cluster.schedLink("split.blue").disconnect();
        cluster.server.delete(half);
        cluster.advance(62);
        assertThat(cluster.states(half + 1)).isEqualTo("R");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void throughSplitsAndMovesEveryJobRunsAndEverySecondIsChargedOnce(long seed) {
        Random random = new Random(seed);
        cluster.addNodes("c", 1);
        cluster.qmgr(
                "create sched mine scheduling=true",
                "set node c1 resources_available.colour=red",
                "set server default auto_route=true");
        cluster.startSched("mine");
        splitAtOnce();
        List<Long> jobs = new ArrayList<>();
        Set<String> deputies = new HashSet<>();
        for (int second = 0; second < 400; second++) {
            cluster.tick();
            deputies.addAll(cluster.autoSchedulers());
            if (second % 40 == 39) {
                cluster.server.qmgr(random.nextBoolean() ? "set sched mine partition=c" : "unset sched mine partition");
            }
            String queue = List.of("red", "blue", "tied", "auto.c").get(random.nextInt(4));
            boolean spans = queue.equals("red") && random.nextInt(30) == 0;
            jobs.add(cluster.submitOnly(
                    ALICE,
                    1 + random.nextInt(12),
                    "select=1:ncpus=4" + (spans ? ":colour=blue" : ""),
                    "queue=" + queue));
            IntStream.range(0, 100).forEach(step -> cluster.stepRandomly(random));
        }
        cluster.advance(800);
        assertThat(deputies).contains("auto.c").anyMatch(name -> name.startsWith("split."));
        assertThat(cluster.server.view().jobs())
                .map(job -> job.id() + " " + job.queue())
                .isEmpty();
        assertThat(cluster.autoSchedulers()).isEmpty();
        long seconds = jobs.stream()
                .mapToLong(id -> cluster.server
                        .job(id)
                        .lastRun()
                        .orElseThrow()
                        .secondsRun(cluster.server.outcome(id).finishedAt()))
                .sum();
        assertThat(cluster.fairshareUsage("default", "alice") + cluster.fairshareUsage("mine", "alice"))
                .isEqualTo(4.0 * (double) seconds);
    }

    @Test
    void aReservationMaySpanTheGroups() {
        IntStream.range(0, 3).forEach(i -> cluster.submit("red", "select=2:ncpus=4,walltime=50"));
        long first = cluster.submitOnly(ALICE, 10, "select=2:ncpus=4,walltime=50", "queue=blue");
        long tooLong = cluster.submit("blue", "select=2:ncpus=4,walltime=500");
        splitAtOnce();
        String queue = new ReservationFixture(cluster).reserve("start=60 duration=600 select=4:ncpus=4");
        assertThat(cluster.autoSchedulers()).containsExactly("split.blue");
        List.of(0L, 1L, 2L).forEach(cluster.server::delete);
        long reserved = cluster.submit(queue, "select=4:ncpus=4");
        cluster.advance(62);
        assertThat(cluster.states(first, tooLong, reserved)).isEqualTo("FQR");
    }

    @Test
    void aJobThatComesToSpanGroupsByAMoveDoesNotDelayTheOthersTopJobEither() {
        cluster.qmgr("set sched default backfill_depth=5");
        load();
        long job = cluster.submit("blue", "select=1:ncpus=4:colour=blue,walltime=5000");
        splitAtOnce();
        assertThat(cluster.autoSchedulers()).containsExactly("split.blue");

        cluster.server.store.pauseCommits();
        cluster.server.writer.execute(transaction -> {
            transaction.put(
                    transaction.state().job(job).orElseThrow().withQueue("red", transaction.now()),
                    ChangeAction.MOVED,
                    Actor.SERVER);
            return true;
        });
        cluster.server.store.finishCommit();
        cluster.runUntilIdle();
        cluster.server.store.resumeCommits();
        cluster.advance(2);

        assertThat(cluster.autoSchedulers()).isEmpty();
        assertThat(cluster.states(job)).isEqualTo("Q");
    }

    @Test
    void aJobOfADeputyCanBecomeAReservation() {
        long wide = load() + 1;
        splitAtOnce();
        assertThat(cluster.autoSchedulers()).containsExactly("split.blue");

        String queue = new ReservationFixture(cluster).reserve("qmove=" + wide);
        cluster.server.delete(wide - 1);
        cluster.advance(1010);

        assertThat(cluster.server.job(wide).queue()).isEqualTo(queue);
        assertThat(cluster.nodesOf(wide)).containsExactly("b1", "b2");
    }
}
