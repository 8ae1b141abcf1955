package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.state.Change;
import org.partita.core.state.ClaimedIdleTime;
import org.partita.server.state.writer.StateStore;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/**
 * Tests which idle CPUs count as held for top jobs or reservations, on a node with 4 CPUs. Each test checks the
 * CPU-seconds of one whole minute.
 */
class IdleTimeMeteringTest {
    private final InProcessCluster cluster = new InProcessCluster();

    IdleTimeMeteringTest() {
        cluster.addPartition("a", 1);
    }

    @Test
    void aTopJobHoldsOnlyWhatRunningJobsWillNotGiveBack() {
        cluster.submit("qa", "ncpus=2,walltime=1000");
        long top = cluster.submit("qa", "ncpus=3,walltime=1000");
        assertThat(aMinute()).isEqualTo(Map.of("held " + top, 60L));

        cluster.submit("qa", "ncpus=1,walltime=300");
        assertThat(aMinute()).isEmpty();
    }

    @Test
    void anExclusiveJobHoldsTheWholeNode() {
        cluster.submit("qa", "ncpus=1,walltime=1000");
        long top = cluster.submit("qa", "select=1:ncpus=1,place=excl");

        assertThat(aMinute()).isEqualTo(Map.of("held " + top, 180L));
    }

    @Test
    void aCpuThatTwoTopJobsNeedIsHeldForTheFirst() {
        cluster.qmgr("set sched sa backfill_depth=2");
        cluster.submit("qa", "ncpus=2,walltime=1000");
        long first = cluster.submit("qa", "ncpus=3,walltime=1000");
        long second = cluster.submit("qa", "ncpus=4,walltime=1000");

        assertThat(aMinute()).isEqualTo(Map.of("held " + first, 60L, "held " + second, 60L));
    }

    @Test
    void nothingIsHeldWhileNoSchedulerPlans() {
        cluster.submit("qa", "ncpus=1,walltime=1000");
        cluster.submit("qa", "ncpus=4");
        cluster.qmgr("set sched sa scheduling=false");
        assertThat(aMinute()).isEmpty();

        cluster.qmgr("set sched sa scheduling=true");
        assertThat(aMinute().values()).containsExactly(180L);

        cluster.schedLink("sa").disconnect();
        assertThat(aMinute()).isEmpty();
    }

    @Test
    void aReservationHoldsWhatItsJobsLeaveWhileItsNodeTakesJobs() {
        String queue = new ReservationFixture(cluster).reserve("start=20 duration=2000 select=1:ncpus=3");
        cluster.advance(20);
        assertThat(aMinute()).isEqualTo(Map.of("reserved " + queue, 180L));

        cluster.submit(queue, "ncpus=2");
        cluster.submit("qa", "ncpus=1");
        assertThat(aMinute()).isEqualTo(Map.of("reserved " + queue, 60L));

        cluster.qmgr("set node a1 state=offline");
        assertThat(aMinute()).isEmpty();
    }

    private Map<String, Long> aMinute() {
        cluster.advance(120 - cluster.server.now() % 60);
        List<StateStore.Batch> batches = cluster.server.store.batches();
        int before = batches.size();
        cluster.advance(60);
        return batches.stream()
                .skip(before)
                .flatMap(batch -> batch.entries().stream())
                .flatMap(entry -> entry.change() instanceof Change.AddClaimedIdleTime add
                        ? Stream.of(add.time())
                        : Stream.empty())
                .collect(Collectors.toMap(
                        time -> time.key().cause().text() + " " + time.key().holder(), ClaimedIdleTime::cpuSeconds));
    }
}
