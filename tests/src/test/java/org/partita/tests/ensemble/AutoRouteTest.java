package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.refusal;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Submission;
import org.partita.core.error.ErrorCode;
import org.partita.core.fixture.Build;
import org.partita.core.wire.FromMom;
import org.partita.server.machine.job.Submit;

/** Partition a has one node and b has two. The default queue has none. */
class AutoRouteTest {
    private final Ensemble cluster = new Ensemble();

    @BeforeEach
    void configure() {
        cluster.partition("a", 1);
        cluster.partition("b", 2);
        cluster.qmgr("set server default auto_route=true");
    }

    private static Submit job(String resources) {
        return new Submit(ALICE, Submission.verbatim("9999", null, null, Map.of(), Build.pairs(resources), null), null);
    }

    /** Where a job goes, which a dry run must have foretold. */
    private String queueOf(String resources) {
        String foretold = cluster.dryRun(job(resources)).queue();
        String queue = cluster.server
                .job(cluster.settled(cluster.route(job(resources))))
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
        cluster.settle();
        assertThat(byQueue(burst)).isEqualTo(Map.of("qa", 10L, "qb", 20L));
    }

    @Test
    void aFrozenSchedulerHoldsUpOneBurstBrieflyAndThenNothing() {
        cluster.sched("sb").freeze(true);
        List<Future<Long>> burst = IntStream.range(0, 30)
                .mapToObj(i -> cluster.route(job("ncpus=4,walltime=100")))
                .toList();
        cluster.pass(1);
        assertThat(byQueue(burst)).isEqualTo(Map.of("qa", 10L, "qb", 20L));
        assertThat(queueOf("ncpus=4,walltime=100")).isEqualTo("qa");
    }

    @Test
    void aPartitionWhoseSchedulerIsDownGetsOnlyWhatFitsNowhereElse() {
        cluster.submit("qa", "ncpus=4");
        cluster.sched("sb").cut();
        assertThat(queueOf("ncpus=4")).isEqualTo("qa");
        assertThat(queueOf("select=2:ncpus=4")).isEqualTo("qb");
    }

    @Test
    void itIsEnoughToPartitionTheNodes() {
        cluster.nodes("c", 3);
        cluster.qmgr("set server default auto_sched=true", "set queue workq resources_max.walltime=500");
        assertThat(refusal(() -> cluster.submit("auto.c", "walltime=501")).code())
                .isEqualTo(ErrorCode.RESOURCE_LIMIT);
        assertThat(refusal(() -> cluster.qmgr("set queue auto.c enabled=false")).getMessage())
                .contains("follows the default queue");
        assertThat(queueOf("select=3:ncpus=4")).isEqualTo("auto.c");
        cluster.pass(1);
        assertThat(cluster.nodesOf(0)).containsExactly("c1", "c2", "c3");

        cluster.server.queue("qc", "partition=c");
        assertThat(queueOf("select=3:ncpus=4")).isEqualTo("qc");
        cluster.server.delete(0);
        cluster.pass(12);
        assertThat(cluster.server.view().queue("auto.c")).isEmpty();
    }

    @Test
    void theDefaultQueueAndItsCopiesShareItsRunLimits() {
        cluster.startMom("n1");
        cluster.nodes("c", 1);
        cluster.nodes("d", 1);
        cluster.qmgr("set server default auto_sched=true", "set queue workq max_run=[u:PBS_GENERIC=2]");
        long first = cluster.submit("workq", "ncpus=1");
        long second = cluster.submit("auto.c", "ncpus=1");
        cluster.pass(2);
        long third = cluster.submit("auto.d", "ncpus=1");
        cluster.pass(2);
        assertThat(cluster.states(first, second, third)).isEqualTo("RRQ");
        assertThat(cluster.comment(third)).contains("queue workq running job limit");

        cluster.server.end(second, FromMom.Cause.EXITED, 0);
        cluster.pass(2);
        assertThat(cluster.states(first, second, third)).isEqualTo("RFR");
    }

    @Test
    void copiesCountAgainstMaxQueuedOfWhicheverQueueIsTheDefault() {
        cluster.nodes("c", 1);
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
        cluster.nodes("c", 1);
        cluster.qmgr("set server default auto_sched=true", "set queue workq started=false");
        long job = cluster.submit("auto.c", "ncpus=1");
        cluster.qmgr("set server default auto_route=false", "set queue workq started=true");
        cluster.pass(2);

        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(refusal(() -> cluster.submit("auto.c", "ncpus=1")).code()).isEqualTo(ErrorCode.QUEUE_DISABLED);
    }

    @Test
    void theJobsOfACopyAreNotLeftBehindWhenItsNodesGo() {
        cluster.nodes("c", 1);
        long job = cluster.submit("auto.c", "ncpus=1");
        long held = cluster.post(ALICE, 9, "ncpus=1", "queue=auto.c,Hold_Types=u");
        cluster.qmgr("set node c1 partition=d");
        assertThat(cluster.server.job(job).queue()).isEqualTo("auto.d");

        cluster.qmgr("unset node c1 partition", "delete partition c", "delete partition d");
        assertThat(cluster.states(job, held)).isEqualTo("RH");
        assertThat(cluster.server.job(held).queue()).isEqualTo("workq");
    }

    @Test
    void aCopyStaysForAJobThatMayComeBackFromItsReservation() {
        cluster.nodes("c", 1);
        cluster.qmgr("set server default auto_sched=true");
        long job = cluster.post(ALICE, 9, "ncpus=1,walltime=30", "queue=auto.c,Hold_Types=u");
        Reserving reserving = new Reserving(cluster);
        String id = reserving.post(ALICE, "qmove=" + job);
        cluster.pass(3);
        assertThat(cluster.server.job(job).queue()).isEqualTo(reserving.get(id).queue());

        cluster.qmgr("set server default auto_route=false");
        cluster.pass(60);

        assertThat(cluster.states(job)).isEqualTo("H");
        assertThat(cluster.server.job(job).queue()).isEqualTo("auto.c");
    }
}
