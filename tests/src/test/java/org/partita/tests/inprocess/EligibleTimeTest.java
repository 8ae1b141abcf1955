package org.partita.tests.inprocess;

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
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.JobControl;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeEntry;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests the eligible time that a job accrues while it waits. There is one node, with 4 CPUs. */
class EligibleTimeTest {
    private final InProcessCluster cluster = new InProcessCluster();

    EligibleTimeTest() {
        cluster.addPartition("a", 1);
    }

    private long job(AuthenticatedCaller user, long seconds, String attributes) {
        long job = cluster.submitOnly(user, seconds, "ncpus=4,walltime=" + seconds, "queue=qa" + attributes);
        cluster.runUntilIdle();
        return job;
    }

    private long eligible(long job) {
        return cluster.server
                .view()
                .eligibleTimeClocks()
                .eligibleSeconds(cluster.server.job(job), cluster.server.now());
    }

    private EligibleTimeClocks.AccrueType type(long job) {
        return cluster.server.view().eligibleTimeClocks().typeOf(cluster.server.job(job));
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
        long first = job(StateMachineFixture.ALICE, 50, "");
        long stuffed = job(StateMachineFixture.ALICE, 20, "");
        cluster.advance(15);
        long honest = job(StateMachineFixture.BOB, 20, "");
        cluster.advance(5);
        cluster.server.control(StateMachineFixture.ROOT, new JobControl.Delete(true, false), first);
        cluster.advance(2);
        assertThat(cluster.states(stuffed, honest)).isEqualTo(states);
    }

    @Test
    void blockedTimeSurvivesRestartsHoldsAndStartsAndCostsNoWriteForEachJob() {
        job(StateMachineFixture.ALICE, 100, "");
        List<Long> jobs = Stream.generate(() -> job(StateMachineFixture.ALICE, 100, ""))
                .limit(30)
                .toList();
        long first = jobs.get(0);
        cluster.advance(10);
        int writes = cluster.server.store.log().size();
        cluster.qmgr("set queue qa max_run=[u:alice=1]");
        cluster.advance(20);
        assertThat(cluster.server.store.log().stream().skip(writes).map(ChangeEntry::change))
                .noneMatch(Change.OfJob.class::isInstance)
                .filteredOn(Change.PutBlockedClock.class::isInstance)
                .hasSize(1);
        long late = job(StateMachineFixture.ALICE, 100, "");
        cluster.restartServer();
        cluster.server.control(StateMachineFixture.ALICE, new JobControl.Hold(Holds.parse("u")), first);
        cluster.advance(10);
        cluster.server.control(StateMachineFixture.ALICE, new JobControl.Release(Holds.parse("u")), first);
        assertThat(type(first)).isEqualTo(EligibleTimeClocks.AccrueType.INELIGIBLE);
        assertThat(Stream.of(first, jobs.get(1), late).map(this::eligible)).containsExactly(10L, 10L, 0L);

        cluster.qmgr("unset queue qa max_run");
        cluster.advance(70);
        assertThat(Stream.of(first, late).map(this::type))
                .containsExactly(EligibleTimeClocks.AccrueType.RUNNING, EligibleTimeClocks.AccrueType.ELIGIBLE);
        assertThat(Stream.of(first, jobs.get(1), late).map(this::eligible)).containsExactly(70L, 80L, 70L);
    }

    @Test
    void aClockGoesWithTheLastJobOfItsClass() {
        cluster.qmgr("set queue qa max_run=[u:alice=1]");
        job(StateMachineFixture.ALICE, 5, "");
        job(StateMachineFixture.ALICE, 5, "");
        cluster.advance(2);
        assertThat(cluster.server.view().asChanges()).anyMatch(Change.PutBlockedClock.class::isInstance);
        cluster.advance(10);
        assertThat(cluster.server.view().asChanges()).noneMatch(Change.PutBlockedClock.class::isInstance);
    }

    @Test
    void aJobGainsNothingInAReservationsQueue() {
        long parked = cluster.submit(
                new ReservationFixture(cluster).reserve("start=999 duration=9 select=1:ncpus=1"), "ncpus=1");
        cluster.advance(10);
        assertThat(eligible(parked)).isZero();
    }

    @Test
    void underFairshareATopJobCountsAgainstItsOwner() {
        cluster.qmgr("set sched sa fair_share=true backfill_depth=2");
        job(StateMachineFixture.ROOT, 100, "");
        long first = job(StateMachineFixture.ALICE, 100, "");
        job(StateMachineFixture.ALICE, 100, "");
        long other = job(StateMachineFixture.BOB, 100, "");
        assertThat(topJobs()).containsExactlyInAnyOrder(first, other);
    }

    @Test
    void anArrayTakesOneSlot() {
        cluster.qmgr("set sched sa backfill_depth=3");
        job(StateMachineFixture.ROOT, 100, "");
        long array = job(StateMachineFixture.ALICE, 100, ",array_indices_submitted=1-9");
        long other = job(StateMachineFixture.BOB, 100, "");
        assertThat(topJobs()).containsExactlyInAnyOrder(JobIds.subjob(array, 1), other);
    }

    @Test
    void anArrayAtItsCapHasAnEstimateAndNoSlot() {
        long array = cluster.submitOnly(
                StateMachineFixture.ALICE,
                99,
                "ncpus=1,walltime=100",
                "queue=qa,array_indices_submitted=1-9,max_run_subjobs=2");
        cluster.runUntilIdle();
        long end = cluster.server.now() + 100;
        assertThat(topJobs()).isEmpty();
        assertThat(cluster.activeServer()
                        .assembly
                        .kernel
                        .scheds()
                        .plan("sa")
                        .flatMap(plan -> plan.topJob(cluster.server.job(array).nextToStart())))
                .hasValueSatisfying(next -> assertThat(next.startsAt()).isEqualTo(end));
        assertThat(cluster.explain(array).forecast().start().at()).isEqualTo(end);
        assertThat(type(array)).isEqualTo(EligibleTimeClocks.AccrueType.INELIGIBLE);
    }

    private List<Long> topJobs() {
        cluster.advance(1);
        return cluster.activeServer().assembly.kernel.scheds().topJobs().stream()
                .map(FromSched.TopJob::job)
                .toList();
    }
}
