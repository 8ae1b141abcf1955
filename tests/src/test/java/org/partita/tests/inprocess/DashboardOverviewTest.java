package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.vertx.core.Future;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.json.Json;
import org.partita.server.StateMachineFixture;
import org.partita.server.dashboard.ClusterOverview;
import org.partita.server.dashboard.OverviewBuilder;
import org.partita.server.dashboard.TimelineChart;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

class DashboardOverviewTest {
    private static final long DAY = 86_400;

    private final InProcessCluster cluster = new InProcessCluster();

    @BeforeEach
    void twoPartitions() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 3);
    }

    @Test
    void itCountsCpusNodesJobsAndLoans() {
        cluster.qmgr(
                "set partition a borrow_enable=true", "set partition b lend_enable=true", "set node b3 state=offline");
        cluster.submit("qa", "ncpus=4");
        cluster.submit("qa", "ncpus=3");
        cluster.submit("qa", "ncpus=64");

        ClusterOverview overview = cluster.awaitResult(cluster.overviewBuilder().build());
        assertThat(overview.jobs()).isEqualTo(new ClusterOverview.JobCounts(2, 0, 1, 0));
        assertThat(overview.loans()).containsExactly(new ClusterOverview.LoanSummary("b", "a", 1, 3));
        assertThat(overview.partitions())
                .filteredOn(each -> each.cpus() > 0)
                .map(each -> tuple(each.name(), each.scheduler(), each.cpus(), each.cpusUsed(), each.cpusOut()))
                .containsExactly(tuple("a", "sa", 4L, 4L, 0L), tuple("b", "sb", 12L, 3L, 4L));
        assertThat(overview.partitions())
                .flatMap(ClusterOverview.PartitionSummary::nodes)
                .map(node -> node.name() + " " + node.state())
                .containsExactly("a1 BUSY", "b1 LENT", "b2 IDLE", "b3 OFFLINE");
        assertThat(Json.text(overview)).doesNotContain("alice", "STDIN");
    }

    @Test
    void aJobOfTheSlotsShapeStartsWhenTheSlotSays() {
        cluster.submitOnly(StateMachineFixture.ALICE, 100, "ncpus=4,walltime=100", "queue=qa");
        cluster.submitOnly(StateMachineFixture.ALICE, 50, "ncpus=4,walltime=50", "queue=qa");
        cluster.runUntilIdle();
        long now = cluster.server.now();
        assertThat(slot("qb")).isEqualTo(new ClusterOverview.SmallJobStart(1L, 3600L, now, null));
        assertThat(slot("qa")).isEqualTo(new ClusterOverview.SmallJobStart(1L, 3600L, now + 150, null));

        long small = cluster.submit("qa", "ncpus=1,walltime=3600");
        cluster.advance(149);
        assertThat(cluster.states(small)).isEqualTo("Q");
        cluster.advance(1);
        assertThat(cluster.states(small)).isEqualTo("R");
    }

    @Test
    void theSlotsJobIsTheSmallestThatTheQueueTakes() {
        cluster.qmgr(
                "set queue qa resources_max.walltime=600 resources_max.ncpus=4 acl_user_enable=true acl_users=bob",
                "set queue qb resources_min.walltime=7200 resources_min.ncpus=2");
        assertThat(slot("qa")).isEqualTo(new ClusterOverview.SmallJobStart(1L, 600L, cluster.server.now(), null));
        assertThat(slot("qb")).isEqualTo(new ClusterOverview.SmallJobStart(2L, 7200L, cluster.server.now(), null));
    }

    @Test
    void aQueueWithoutASlotSaysWhy() {
        cluster.submit("qa", "ncpus=4");
        assertThat(slot("qa").whyNone()).isEqualTo("after jobs that gave no walltime");
        cluster.qmgr("set node a1 state=offline");
        assertThat(slot("qa").whyNone()).isEqualTo("no node can take a job");
        cluster.qmgr("set sched sa scheduling=false");
        assertThat(slot("qa").whyNone()).isEqualTo("scheduling is off");
        cluster.qmgr("set queue qa started=false");
        assertThat(slot("qa").whyNone()).isEqualTo("stopped");
    }

    @Test
    void aSlowSchedulerDelaysNoOverviewAndItsLastForecastServesForAMinute() {
        OverviewBuilder overviewBuilder = cluster.overviewBuilder();
        assertThat(unanswered(overviewBuilder).whyNone()).isEqualTo("being worked out");
        cluster.advance(15);
        assertThat(unanswered(overviewBuilder).startsAt()).isNotNull();
        cluster.advance(100);
        assertThat(unanswered(overviewBuilder).whyNone()).isEqualTo("being worked out");
    }

    private ClusterOverview.SmallJobStart unanswered(OverviewBuilder overviewBuilder) {
        Future<ClusterOverview> overview = overviewBuilder.build();
        cluster.tick();
        return slot(overview.result(), "qa");
    }

    @Test
    void theTimelineHasRunningJobsTopJobsAndReservations() {
        new ReservationFixture(cluster).reserve("start=5000 duration=600 select=2:ncpus=4");
        long now = cluster.server.now();
        cluster.submit("qb", "select=2:ncpus=3,walltime=100");
        cluster.submit("qb", "select=3:ncpus=4,walltime=200");

        assertThat(cluster.timeline(StateMachineFixture.BOB, "sb", DAY).stays())
                .map(bar -> tuple(bar.kind(), bar.user(), bar.start() - now, bar.end() - now, bar.cpus()))
                .containsExactly(
                        tuple(TimelineChart.BarKind.RUNNING, "alice", 0L, 100L, Map.of("b1", 3L, "b2", 3L)),
                        tuple(TimelineChart.BarKind.TOP_JOB, "alice", 100L, 300L, Map.of("b1", 4L, "b2", 4L, "b3", 4L)),
                        tuple(TimelineChart.BarKind.RESERVATION, "alice", 5000L, 5600L, Map.of("b1", 4L, "b2", 4L)));
        assertThat(cluster.timeline(StateMachineFixture.BOB, "sb", 1000).stays())
                .hasSize(2);
        assertThat(cluster.timeline(StateMachineFixture.BOB, "sa", DAY).stays()).isEmpty();
    }

    @Test
    void theTimelineNamesOnlyJobsThatTheCallerMaySee() {
        cluster.qmgr("set server srv query_other_jobs=false");
        cluster.submit("qa", "ncpus=4");
        assertThat(Json.text(cluster.timeline(StateMachineFixture.ALICE, "sa", DAY)))
                .contains("RUNNING", "alice", "STDIN");
        assertThat(Json.text(cluster.timeline(StateMachineFixture.BOB, "sa", DAY)))
                .contains("RUNNING")
                .doesNotContain("alice", "STDIN", "\"id\"");
    }

    private ClusterOverview.SmallJobStart slot(String queue) {
        return slot(cluster.awaitResult(cluster.overviewBuilder().build()), queue);
    }

    private static ClusterOverview.SmallJobStart slot(ClusterOverview overview, String queue) {
        return overview.queues().stream()
                .filter(each -> each.name().equals(queue))
                .findFirst()
                .orElseThrow()
                .slot();
    }
}
