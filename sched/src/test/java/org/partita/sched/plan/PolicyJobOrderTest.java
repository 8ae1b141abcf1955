package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.job.Holds;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.state.FairshareAccount;
import org.partita.core.state.RecentRuns;
import org.partita.core.wire.FromSched;
import org.partita.sched.fixture.PlannerFixture;

class PolicyJobOrderTest {
    private final PlannerFixture cluster = new PlannerFixture(node("a").cpus(100));

    @Test
    void withoutByQueueAQueuesPriorityDoesNotCount() {
        cluster.put(queue("high").set(Queue.PRIORITY, "10")).set(PolicyAttributes.BY_QUEUE, "false");
        assertThat(List.of(cluster.submit(""), cluster.submitTo("high", ""))).isEqualTo(cluster.runPass());
    }

    @Test
    void queuesOfEqualPriorityTakeTurnsWithinAPassAndAcrossPasses() {
        cluster.put(node("a").cpus(3), queue("other")).set(PolicyAttributes.ROUND_ROBIN, "true");
        Stream.of("workq", "workq", "workq", "workq", "other", "other").forEach(queue -> cluster.submitTo(queue, ""));
        assertThat(cluster.runPass()).containsExactly(1L, 5L, 2L);
        cluster.end(1);
        assertThat(cluster.runPass()).containsExactly(6L);
    }

    @Test
    void sortKeysApplyInTheirOrder() {
        cluster.set(PolicyAttributes.JOB_SORT_KEY, "ncpus HIGH, walltime LOW");
        Stream.of("ncpus=1,walltime=5", "ncpus=2", "ncpus=2,walltime=20", "ncpus=2,walltime=10")
                .forEach(cluster::submit);
        assertThat(cluster.runPass()).containsExactly(4L, 3L, 2L, 1L);
    }

    @Test
    void theSchedulersFormulaGoesBeforeTheServersAndItsThresholdHoldsJobsBack() {
        cluster.setServer(Server.JOB_SORT_FORMULA, "-ncpus")
                .set(PolicyAttributes.JOB_SORT_FORMULA, "ncpus + mem / 1024")
                .set(PolicyAttributes.FORMULA_THRESHOLD, "1");
        Stream.of("ncpus=1", "ncpus=3", "ncpus=1,mem=4mb").forEach(cluster::submit);
        assertThat(cluster.runPass()).containsExactly(3L, 2L);
        assertThat(cluster.outcome(1))
                .isEqualTo("Not Running: Job's job_sort_formula value is not above the threshold 1");
    }

    @Test
    void timeOnHoldIsNotEligibleTime() {
        cluster.set(PolicyAttributes.JOB_SORT_FORMULA, "eligible_time");
        long held = cluster.submit("");
        cluster.apply(new Change.PutJob(cluster.job(held).withHolds(Holds.USER, cluster.now())));
        long waiting = cluster.submit("");
        cluster.advance(100);
        cluster.apply(new Change.PutJob(cluster.job(held).withHolds(Holds.NONE, cluster.now())));
        assertThat(cluster.runPass()).containsExactly(waiting, held);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachStartMovesItsOwnerBackWithinThePass(boolean byFormula) {
        cluster.set(PolicyAttributes.RESOURCE_GROUP, "alice 1 root 1, bob 2 root 1");
        cluster.set(
                byFormula ? PolicyAttributes.JOB_SORT_FORMULA : PolicyAttributes.FAIR_SHARE,
                byFormula ? "fairshare_factor" : "true");
        cluster.apply(new Change.PutAccount(new FairshareAccount(Sched.DEFAULT, "alice", 250, cluster.now())));
        cluster.apply(new Change.PutAccount(new FairshareAccount(Sched.DEFAULT, "bob", 100, cluster.now())));
        Stream.of("alice", "alice", "bob", "bob", "bob")
                .forEach(user -> cluster.submitAs(user, "workq", "walltime=100"));
        assertThat(cluster.runPass()).containsExactly(3L, 4L, 1L, 5L, 2L);
    }

    @Test
    void runningJobsCountAsTheyRun() {
        cluster.set(PolicyAttributes.FAIR_SHARE, "true").submitRunning("ncpus=10", "a");
        cluster.advance(60);
        long alices = cluster.submit("");
        long bobs = cluster.submitAs("bob", "workq", "");
        assertThat(cluster.runPass()).containsExactly(bobs, alices);
    }

    @Test
    void someoneWithNoShareNeverRunsUnlessThatIsAllowed() {
        cluster.set(PolicyAttributes.FAIR_SHARE, "true").set(PolicyAttributes.UNKNOWN_SHARES, "0");
        assertThat(cluster.submitAndGetOutcome("")).isEqualTo("Can Never Run: Job has zero shares for fairshare");
        assertThat(cluster.set(PolicyAttributes.ENFORCE_NO_SHARES, "false").runPass())
                .hasSize(1);
    }

    @Test
    void responsivePutsTheSmallFirstUntilALargeJobIsOverdue() {
        cluster.set(PolicyAttributes.POLICY, "responsive").set(PolicyAttributes.RESPONSIVE_MAX_WAIT, "1000");
        cluster.apply(new Change.PutRecentRuns(new RecentRuns("bob", List.of(10L, 10L))));
        long large = cluster.submit("ncpus=50,walltime=3600");
        cluster.advance(999);
        long small = cluster.submit("walltime=3600");
        long brisk = cluster.submitAs("bob", "workq", "walltime=3600");
        assertThat(cluster.plan().starts()).map(FromSched.Start::job).containsExactly(brisk, small, large);
        cluster.advance(1);
        assertThat(cluster.runPass()).containsExactly(large, brisk, small);
    }
}
