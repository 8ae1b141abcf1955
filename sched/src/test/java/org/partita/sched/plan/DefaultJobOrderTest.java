package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Holds;
import org.partita.core.job.JobClass;
import org.partita.core.state.Change;
import org.partita.core.wire.FromSched;
import org.partita.sched.fixture.PlannerFixture;

class DefaultJobOrderTest {
    private final PlannerFixture cluster = new PlannerFixture(
            node("a"), queue("urgent").set(Queue.PRIORITY, "10"), queue("idle").set(Queue.PRIORITY, "-5"));

    @Test
    void queuePriorityGoesFirstAndThenTheOrderOfSubmission() {
        long idle = cluster.submitTo("idle", "");
        long first = cluster.submit("walltime=60");
        long second = cluster.submit("mem=1gb");
        long third = cluster.submit("walltime=60");
        long urgent = cluster.submitTo("urgent", "");

        assertThat(cluster.runPass()).containsExactly(urgent, first, second, third);
        cluster.end(second);
        assertThat(cluster.runPass()).containsExactly(idle);
    }

    @Test
    void queuesOfEqualPriorityShareOneLine() {
        cluster.put(queue("other"));
        List<Long> jobs = List.of(cluster.submitTo("other", ""), cluster.submit(""), cluster.submitTo("other", ""));

        assertThat(cluster.runPass()).isEqualTo(jobs);
    }

    @Test
    void aNewPriorityCountsForJobsThatWaitAlready() {
        cluster.submit("ncpus=4");
        long promoted = cluster.submitTo("idle", "ncpus=4");
        cluster.plan();

        cluster.put(queue("idle").set(Queue.PRIORITY, "1"));

        assertThat(cluster.runPass()).containsExactly(promoted);
    }

    @Test
    void aHeldJobIsPassedOverAndKeepsItsPlace() {
        long held = cluster.submit("ncpus=4");
        long next = cluster.submit("ncpus=4");
        cluster.submit("ncpus=4");
        cluster.apply(new Change.PutJob(cluster.job(held).withHolds(Holds.USER, 0)));
        assertThat(cluster.runPass()).containsExactly(next);

        cluster.apply(new Change.PutJob(cluster.job(held).withHolds(Holds.NONE, 0)));
        cluster.end(next);

        assertThat(cluster.runPass()).containsExactly(held);
    }

    @Test
    void theJobsOfAnotherPartitionAreLeftAlone() {
        cluster.put(queue("theirs").set(Queue.PARTITION, "p1"));
        cluster.submitTo("theirs", "");

        assertThat(cluster.plan())
                .isEqualTo(new PassResult(
                        List.of(),
                        List.of(),
                        List.of(),
                        true,
                        Long.MAX_VALUE,
                        0,
                        0,
                        new LendingDecision(Set.of(), List.of(), Long.MAX_VALUE)));
    }

    @Test
    void aPassThatRunsOutOfTimeKeepsItsStartsAndSaysWhomItMissed() {
        long first = cluster.submit("");
        long missed = cluster.submit("ncpus=2");
        AtomicInteger turns = new AtomicInteger();

        PassResult result =
                Planner.plan(cluster.freshView(), List.of(), cluster.now(), () -> turns.getAndIncrement() > 0);

        assertThat(result.finished()).isFalse();
        assertThat(result.starts()).extracting(FromSched.Start::job).containsExactly(first);
        assertThat(result.reasons())
                .containsExactly(new FromSched.ClassReason(
                        JobClass.of(cluster.job(missed)), ReasonCode.NOT_YET_CONSIDERED.reason()));
    }

    @Test
    void aBlockedClassCostsTheSameHoweverLongItIs() {
        cluster.submitRunning("ncpus=4", "a");
        IntStream.range(0, 500).forEach(i -> cluster.submit("ncpus=2"));
        AtomicInteger turns = new AtomicInteger();

        Planner.plan(cluster.freshView(), List.of(), cluster.now(), () -> turns.incrementAndGet() < 0);

        assertThat(turns).as("the top job and the one behind it").hasValue(2);
    }
}
