package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.refusal;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.SubmitRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.wire.FromMom;
import org.partita.server.job.command.SubmitJob;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests automatic routing. Partition a has one node and b has two. The default queue has no nodes. */
class AutoRouteTest {
    private final InProcessCluster cluster = new InProcessCluster();

    @BeforeEach
    void configure() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 2);
        cluster.qmgr("set server default auto_route=true");
    }

    private static SubmitJob job(String resources) {
        return new SubmitJob(
                ALICE,
                SubmitRequest.verbatim("9999", null, null, Map.of(), ModelFixtures.parsePairs(resources), null),
                null);
    }

    /** Submits a job and returns the queue that it is routed to, which a dry run must have predicted. */
    private String queueOf(String resources) {
        String foretold = cluster.dryRun(job(resources)).queue();
        String queue = cluster.server
                .job(cluster.awaitResult(cluster.route(job(resources))))
                .queue();
        assertThat(foretold).isEqualTo(queue);
        return queue;
    }

    private Map<String, Long> byQueue(List<Future<Long>> burst) {
        return burst.stream()
                .collect(Collectors.groupingBy(
                        id -> cluster.server.job(id.result()).queue(), Collectors.counting()));
    }

    @Test
    void aJobGoesWhereItStartsSoonest() {
        cluster.submit("qa", "ncpus=4,walltime=100");
        cluster.submit("qa", "ncpus=4,walltime=100");
        cluster.submit("qb", "select=2:ncpus=4,walltime=350");
        assertThat(queueOf("ncpus=4,walltime=100")).isEqualTo("qa");
        assertThat(queueOf("ncpus=4,walltime=100")).isEqualTo("qa");
        assertThat(queueOf("ncpus=4,walltime=100")).isEqualTo("qb");
    }

    @Test
    void itGoesOnlyWhereItIsAdmittedAndCouldRun() {
        cluster.submit("qb", "select=2:ncpus=4");
        assertThat(queueOf("select=2:ncpus=4")).isEqualTo("qb");
        cluster.qmgr("set queue qa resources_max.walltime=60");
        assertThat(queueOf("ncpus=1,walltime=100")).isEqualTo("qb");
        cluster.qmgr("set queue qa acl_user_enable=true acl_users=bob");
        assertThat(queueOf("ncpus=1,walltime=10")).isEqualTo("qb");
        cluster.qmgr("set queue qb enabled=false", "set queue workq enabled=false");
        assertThat(refusal(() -> queueOf("ncpus=1")).code()).isEqualTo(ErrorCode.QUEUE_DISABLED);
    }

    @Test
    void aNamedQueueAndAServerWithoutAutoRouteAreLeftAlone() {
        assertThat(cluster.server.job(cluster.submit("workq", "ncpus=1")).queue())
                .isEqualTo("workq");
        cluster.qmgr("set server default auto_route=false");
        assertThat(queueOf("ncpus=1")).isEqualTo("workq");
    }

    @Test
    void aBurstSpreadsByWhatEachPartitionCanDo() {
        List<Future<Long>> burst = IntStream.range(0, 30)
                .mapToObj(i -> cluster.route(job("ncpus=4,walltime=100")))
                .toList();
        cluster.runUntilIdle();
        assertThat(byQueue(burst)).isEqualTo(Map.of("qa", 10L, "qb", 20L));
    }

    @Test
    void aFrozenSchedulerHoldsUpOneBurstBrieflyAndThenNothing() {
        cluster.schedLink("sb").setFrozen(true);
        List<Future<Long>> burst = IntStream.range(0, 30)
                .mapToObj(i -> cluster.route(job("ncpus=4,walltime=100")))
                .toList();
        cluster.advance(1);
        assertThat(byQueue(burst)).isEqualTo(Map.of("qa", 10L, "qb", 20L));
        assertThat(queueOf("ncpus=4,walltime=100")).isEqualTo("qa");
    }

    @Test
    void aPartitionWhoseSchedulerIsDownGetsOnlyWhatFitsNowhereElse() {
        cluster.submit("qa", "ncpus=4");
        cluster.schedLink("sb").disconnect();
        assertThat(queueOf("ncpus=4")).isEqualTo("qa");
        assertThat(queueOf("select=2:ncpus=4")).isEqualTo("qb");
    }

    @Test
    void itIsEnoughToPartitionTheNodes() {
        cluster.addNodes("c", 3);
        cluster.qmgr("set server default auto_sched=true", "set queue workq resources_max.walltime=500");
        assertThat(refusal(() -> cluster.submit("auto.c", "walltime=501")).code())
                .isEqualTo(ErrorCode.RESOURCE_LIMIT);
        assertThat(refusal(() -> cluster.qmgr("set queue auto.c enabled=false")).getMessage())
                .contains("follows the default queue");
        assertThat(queueOf("select=3:ncpus=4")).isEqualTo("auto.c");
        cluster.advance(1);
        assertThat(cluster.nodesOf(0)).containsExactly("c1", "c2", "c3");

        cluster.server.createQueue("qc", "partition=c");
        assertThat(queueOf("select=3:ncpus=4")).isEqualTo("qc");
        cluster.server.delete(0);
        cluster.advance(12);
        assertThat(cluster.server.view().queue("auto.c")).isEmpty();
    }

    @Test
    void theDefaultQueueAndItsCopiesShareItsRunLimits() {
        cluster.startMom("n1");
        cluster.addNodes("c", 1);
        cluster.addNodes("d", 1);
        cluster.qmgr("set server default auto_sched=true", "set queue workq max_run=[u:PBS_GENERIC=2]");
        long first = cluster.submit("workq", "ncpus=1");
        long second = cluster.submit("auto.c", "ncpus=1");
        cluster.advance(2);
        long third = cluster.submit("auto.d", "ncpus=1");
        cluster.advance(2);
        assertThat(cluster.states(first, second, third)).isEqualTo("RRQ");
        assertThat(cluster.comment(third)).contains("queue workq running job limit");

        cluster.server.endRun(second, FromMom.EndCause.EXITED, 0);
        cluster.advance(2);
        assertThat(cluster.states(first, second, third)).isEqualTo("RFR");
    }

    @Test
    void copiesCountAgainstMaxQueuedOfWhicheverQueueIsTheDefault() {
        cluster.addNodes("c", 1);
        cluster.qmgr("set queue workq max_queued=[u:PBS_GENERIC=2]", "set queue qa max_queued=[u:PBS_GENERIC=1]");
        cluster.submit("workq", "ncpus=1");
        cluster.submit("auto.c", "ncpus=1");
        assertThat(refusal(() -> cluster.submit("auto.c", "ncpus=1")).code()).isEqualTo(ErrorCode.JOB_LIMIT);
        assertThat(refusal(() -> cluster.submit("workq", "ncpus=1")).code()).isEqualTo(ErrorCode.JOB_LIMIT);

        cluster.qmgr("set server default default_queue=qa");
        cluster.submit("workq", "ncpus=1");
        assertThat(refusal(() -> cluster.submit("qa", "ncpus=1")).code()).isEqualTo(ErrorCode.JOB_LIMIT);
    }

    @Test
    void aCopyThatTakesNoMoreJobsStillStartsWithTheDefaultQueue() {
        cluster.addNodes("c", 1);
        cluster.qmgr("set server default auto_sched=true", "set queue workq started=false");
        long job = cluster.submit("auto.c", "ncpus=1");
        cluster.qmgr("set server default auto_route=false", "set queue workq started=true");
        cluster.advance(2);

        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(refusal(() -> cluster.submit("auto.c", "ncpus=1")).code()).isEqualTo(ErrorCode.QUEUE_DISABLED);
    }

    @Test
    void theJobsOfACopyAreNotLeftBehindWhenItsNodesGo() {
        cluster.addNodes("c", 1);
        long job = cluster.submit("auto.c", "ncpus=1");
        long held = cluster.submitOnly(ALICE, 9, "ncpus=1", "queue=auto.c,Hold_Types=u");
        cluster.qmgr("set node c1 partition=d");
        assertThat(cluster.server.job(job).queue()).isEqualTo("auto.d");

        cluster.qmgr("unset node c1 partition", "delete partition c", "delete partition d");
        assertThat(cluster.states(job, held)).isEqualTo("RH");
        assertThat(cluster.server.job(held).queue()).isEqualTo("workq");
    }

    @Test
    void aCopyStaysForAJobThatMayComeBackFromItsReservation() {
        cluster.addNodes("c", 1);
        cluster.qmgr("set server default auto_sched=true");
        long job = cluster.submitOnly(ALICE, 9, "ncpus=1,walltime=30", "queue=auto.c,Hold_Types=u");
        ReservationFixture reservations = new ReservationFixture(cluster);
        String id = reservations.requestOnly(ALICE, "qmove=" + job);
        cluster.advance(3);
        assertThat(cluster.server.job(job).queue())
                .isEqualTo(reservations.get(id).queue());

        cluster.qmgr("set server default auto_route=false");
        cluster.advance(60);

        assertThat(cluster.states(job)).isEqualTo("H");
        assertThat(cluster.server.job(job).queue()).isEqualTo("auto.c");
    }
}
