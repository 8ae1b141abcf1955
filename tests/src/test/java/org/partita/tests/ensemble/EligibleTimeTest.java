package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.job.Holds;
import org.partita.core.job.JobIds;
import org.partita.core.state.Change;
import org.partita.core.state.EligibleTimeClocks;
import org.partita.core.wire.FromSched;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Entry;
import org.partita.server.machine.job.JobControl;

/** What a job gains by waiting. There is one node, with 4 CPUs. */
class EligibleTimeTest {
    private final Ensemble cluster = new Ensemble();

    EligibleTimeTest() {
        cluster.partition("a", 1);
    }

    private long job(Caller user, long seconds, String attributes) {
        long job = cluster.post(user, seconds, "ncpus=4,walltime=" + seconds, "queue=qa" + attributes);
        cluster.settle();
        return job;
    }

    private long eligible(long job) {
        return cluster.server.view().accruals().eligibleSeconds(cluster.server.job(job), cluster.server.now());
    }

    private EligibleTimeClocks.Type type(long job) {
        return cluster.server.view().accruals().typeOf(cluster.server.job(job));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            set queue qa max_run=[u:alice=1]                               | QR
            set server srv max_run_res.ncpus=[u:PBS_GENERIC=4]             | QR
            set queue qa max_run=[o:PBS_ALL=1],[u:PBS_GENERIC=1]           | QR
            create budget b user=alice amount=60 formula=ncpus*walltime/4  | QR
            set queue qa max_run=[o:PBS_ALL=1]                             | RQ
            """)
    void timeBehindOnesOwnLimitDoesNotCount(String limit, String states) {
        cluster.qmgr("set sched sa job_sort_formula=eligible_time", limit);
        long first = job(TestServer.ALICE, 50, "");
        long stuffed = job(TestServer.ALICE, 20, "");
        cluster.pass(15);
        long honest = job(TestServer.BOB, 20, "");
        cluster.pass(5);
        cluster.server.control(TestServer.ROOT, new JobControl.Delete(true, false), first);
        cluster.pass(2);
        assertThat(cluster.states(stuffed, honest)).isEqualTo(states);
    }

    @Test
    void blockedTimeSurvivesRestartsHoldsAndStartsAndCostsNoWriteForEachJob() {
        job(TestServer.ALICE, 100, "");
        List<Long> jobs =
                Stream.generate(() -> job(TestServer.ALICE, 100, "")).limit(30).toList();
        long first = jobs.get(0);
        cluster.pass(10);
        int writes = cluster.server.store.log().size();
        cluster.qmgr("set queue qa max_run=[u:alice=1]");
        cluster.pass(20);
        assertThat(cluster.server.store.log().stream().skip(writes).map(Entry::change))
                .noneMatch(Change.OfJob.class::isInstance)
                .filteredOn(Change.PutBlockedClock.class::isInstance)
                .hasSize(1);
        long late = job(TestServer.ALICE, 100, "");
        cluster.restart();
        cluster.server.control(TestServer.ALICE, new JobControl.Hold(Holds.parse("u")), first);
        cluster.pass(10);
        cluster.server.control(TestServer.ALICE, new JobControl.Release(Holds.parse("u")), first);
        assertThat(type(first)).isEqualTo(EligibleTimeClocks.Type.INELIGIBLE);
        assertThat(Stream.of(first, jobs.get(1), late).map(this::eligible)).containsExactly(10L, 10L, 0L);

        cluster.qmgr("unset queue qa max_run");
        cluster.pass(70);
        assertThat(Stream.of(first, late).map(this::type))
                .containsExactly(EligibleTimeClocks.Type.RUNNING, EligibleTimeClocks.Type.ELIGIBLE);
        assertThat(Stream.of(first, jobs.get(1), late).map(this::eligible)).containsExactly(70L, 80L, 70L);
    }

    @Test
    void aClockGoesWithTheLastJobOfItsClass() {
        cluster.qmgr("set queue qa max_run=[u:alice=1]");
        job(TestServer.ALICE, 5, "");
        job(TestServer.ALICE, 5, "");
        cluster.pass(2);
        assertThat(cluster.server.view().asChanges()).anyMatch(Change.PutBlockedClock.class::isInstance);
        cluster.pass(10);
        assertThat(cluster.server.view().asChanges()).noneMatch(Change.PutBlockedClock.class::isInstance);
    }

    @Test
    void aJobGainsNothingInAReservationsQueue() {
        long parked =
                cluster.submit(new Reserving(cluster).confirmed("start=999 duration=9 select=1:ncpus=1"), "ncpus=1");
        cluster.pass(10);
        assertThat(eligible(parked)).isZero();
    }

    @Test
    void underFairshareATopJobCountsAgainstItsOwner() {
        cluster.qmgr("set sched sa fair_share=true backfill_depth=2");
        job(TestServer.ROOT, 100, "");
        long first = job(TestServer.ALICE, 100, "");
        job(TestServer.ALICE, 100, "");
        long other = job(TestServer.BOB, 100, "");
        assertThat(topJobs()).containsExactlyInAnyOrder(first, other);
    }

    @Test
    void anArrayTakesOneSlot() {
        cluster.qmgr("set sched sa backfill_depth=3");
        job(TestServer.ROOT, 100, "");
        long array = job(TestServer.ALICE, 100, ",array_indices_submitted=1-9");
        long other = job(TestServer.BOB, 100, "");
        assertThat(topJobs()).containsExactlyInAnyOrder(JobIds.subjob(array, 1), other);
    }

    @Test
    void anArrayAtItsCapHasAnEstimateAndNoSlot() {
        long array = cluster.post(
                TestServer.ALICE, 99, "ncpus=1,walltime=100", "queue=qa,array_indices_submitted=1-9,max_run_subjobs=2");
        cluster.settle();
        long end = cluster.server.now() + 100;
        assertThat(topJobs()).isEmpty();
        assertThat(cluster.head()
                        .schedLinks
                        .plan("sa")
                        .flatMap(plan -> plan.topJob(cluster.server.job(array).next())))
                .hasValueSatisfying(next -> assertThat(next.startsAt()).isEqualTo(end));
        assertThat(cluster.explain(array).forecast().start().at()).isEqualTo(end);
        assertThat(type(array)).isEqualTo(EligibleTimeClocks.Type.INELIGIBLE);
    }

    private List<Long> topJobs() {
        cluster.pass(1);
        return cluster.head().schedLinks.topJobs().stream()
                .map(FromSched.TopJob::job)
                .toList();
    }
}
