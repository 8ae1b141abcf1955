package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;
import static org.partita.sched.fixture.PlannerFixture.START;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.Reason;
import org.partita.core.limit.LimitKind;
import org.partita.core.policy.PolicyAttributes;
import org.partita.sched.fixture.PlannerFixture;

/** Six of eight CPUs are busy for ten minutes. */
class BackfillDepthTest {
    private static final String WIDE = "ncpus=8,walltime=600";
    private final PlannerFixture cluster = new PlannerFixture(node("a").cpus(8), queue("other"));

    @BeforeEach
    void occupy() {
        cluster.submitRunning("ncpus=6,walltime=600", "a");
    }

    @Test
    void theQueuesDepthGoesBeforeTheSchedulersBeforeTheServers() {
        IntStream.range(0, 5).forEach(i -> cluster.submit(WIDE));
        assertThat(cluster.setServer(Server.BACKFILL_DEPTH, "2").plan().topJobs())
                .hasSize(2);
        assertThat(cluster.set(PolicyAttributes.BACKFILL_DEPTH, "3").plan().topJobs())
                .hasSize(3);
        cluster.submitTo("other", WIDE);
        assertThat(cluster.put(queue("workq").set(Queue.BACKFILL_DEPTH, "4"))
                        .plan()
                        .topJobs())
                .hasSize(4 + 1);
    }

    @Test
    void withoutStrictOrderingAnyJobThatFitsPasses() {
        cluster.set(PolicyAttributes.STRICT_ORDERING, "false").submit(WIDE);
        assertThat(cluster.submitAndGetOutcome("walltime=9999")).isEqualTo("a");
        assertThat(cluster.topJobs()).isEmpty();
    }

    @Test
    void atDepthZeroNothingInThatQueueOvertakes() {
        cluster.put(queue("workq").set(Queue.BACKFILL_DEPTH, "0")).submit("ncpus=9");
        assertThat(cluster.submitAndGetOutcome("walltime=1"))
                .as("a job that can never run blocks nothing")
                .isEqualTo("a");
        cluster.submit(WIDE);
        assertThat(cluster.submitAndGetOutcome("walltime=1"))
                .isEqualTo("Not Running: Job would break strict sorted order");
        assertThat(List.of(cluster.submitTo("other", "walltime=1"))).isEqualTo(cluster.runPass());
    }

    @Test
    void theShortestJobsBehindTheTopJobAreTriedFirst() {
        cluster.set(PolicyAttributes.BACKFILL_ORDER, "shortest");
        Stream.of(WIDE, "walltime=300", "walltime=200", "walltime=100").forEach(cluster::submit);
        assertThat(cluster.runPass()).containsExactly(5L, 4L);
    }

    @Test
    void aSoftWalltimeIsPlannedWithAndGrowsWhenOutrun() {
        long top = cluster.submit(WIDE);
        assertThat(cluster.submitAndGetOutcome("soft_walltime=400,walltime=1000"))
                .isEqualTo("a");
        assertThat(cluster.plan().stableUntil()).isEqualTo(START + 400);
        cluster.advance(400);
        assertThat(cluster.plan().topJobs())
                .singleElement()
                .matches(job -> job.job() == top && job.startsAt() == START + 800);
        cluster.advance(400);
        assertThat(cluster.plan().topJobs().get(0).startsAt()).isEqualTo(START + 1000);
    }

    @Test
    void aJobShrinksToTheGapBeforeTheTopJob() {
        cluster.submit("min_walltime=60,max_walltime=500");
        cluster.submit(WIDE);
        cluster.submit("min_walltime=601,max_walltime=7200");
        cluster.submit("min_walltime=60,max_walltime=7200");
        assertThat(cluster.plan().starts())
                .map(start -> start.job() + " for " + start.walltime())
                .containsExactly("2 for 500", "5 for 600");
    }

    @Test
    void aJobThatALimitBlocksTakesNoSlotAndNoJobUsesUpATopJobsLimit() {
        cluster.setServer(LimitKind.RUN.jobsAttribute(), "[u:PBS_GENERIC=1]");
        long limited = cluster.submit(WIDE);
        long top = cluster.submitAs("bob", "workq", "ncpus=7,walltime=600");
        long behind = cluster.submitAs("bob", "workq", "walltime=9999");
        assertThat(cluster.runPass()).isEmpty();
        assertThat(cluster.topJob().job()).isEqualTo(top);
        assertThat(cluster.outcome(limited)).isEqualTo("Not Running: User has reached server running job limit.");
        assertThat(cluster.reason(behind)).isEqualTo(new Reason.DelaysTopJob(top));
    }
}
