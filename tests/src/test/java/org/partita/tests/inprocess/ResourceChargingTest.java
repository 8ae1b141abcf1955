package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.ReservationResponse;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.json.Json;
import org.partita.core.limit.LimitEntity;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.LaunchSpec;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.record.UsageInterval;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.JobPayload;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;
import org.partita.tests.simulation.ReservationFixture;

/** Tests what jobs and reservations are charged for. Nodes have 4 CPUs, and the budget counts CPU-seconds. */
class ResourceChargingTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);

    ResourceChargingTest() {
        cluster.addPartition("a", 2);
        cluster.qmgr(
                "create resource ngpus type=long flag=nh",
                "set node a1 resources_available.mem=8gb resources_available.ngpus=2",
                "set node a2 resources_available.mem=8gb resources_available.ngpus=2",
                "create budget cpu user=PBS_GENERIC amount=1000 formula=ncpus*walltime");
    }

    private List<Double> usedAndHeld(String user) {
        BudgetLedger budgetLedger = cluster.server.view().budgets();
        BudgetAccount budgetAccount = budgetLedger
                .accountsOf(List.of(new LimitEntity(LimitEntity.Type.USER, user)))
                .get(0);
        return List.of(budgetLedger.used(budgetAccount), budgetLedger.claimed(budgetAccount));
    }

    private long start(AuthenticatedCaller user, String queue, long seconds, String resources) {
        long job = cluster.submitOnly(user, seconds, resources, "queue=" + queue);
        cluster.runUntilIdle();
        return job;
    }

    private static String denial(ReservationResponse verdict) {
        assertThat(verdict.state()).isEqualTo(ReservationResponse.State.DENIED);
        return ReservationResponse.Objection.textOf(verdict.reasons());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select=1:ncpus=1                       | comment=plain                | 1 | 1
            select=1:ncpus=1,place=excl            | comment=plain                | 4 | 4
            select=2:ncpus=1,place=scatter:excl    | comment=plain                | 8 | 8
            select=3:ncpus=1,place=excl            | comment=plain                | 4 | 4
            select=1:ncpus=1                       | sharing=force_excl           | 4 | 4
            select=1:ncpus=1                       | sharing=default_excl         | 4 | 4
            select=1:ncpus=1,place=shared          | sharing=default_excl         | 1 | 1
            select=1:ncpus=1,place=excl            | sharing=ignore_excl          | 1 | 1
            select=1:ncpus=1,place=exclhost        | resources_available.host=big | 8 | 8
            select=1:ncpus=0                       | comment=plain                | 1 | 1
            select=9:ncpus=0,place=pack            | comment=plain                | 4 | 4
            select=1:ncpus=1:mem=8gb               | comment=plain                | 4 | 1
            select=1:ncpus=1:mem=3gb:ngpus=2       | comment=plain                | 1 | 1
            """)
    void budgetsFairshareAndReportsCountWhatAJobKeeps(String resources, String nodes, double paid, long reported) {
        cluster.qmgr("set node a1 " + nodes, "set node a2 " + nodes);
        start(StateMachineFixture.ALICE, "qa", 10, resources + ",walltime=100");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 100 * paid);
        cluster.advance(10);
        assertThat(usedAndHeld("alice")).containsExactly(10 * paid, 0.0);
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(10 * paid);
        assertThat(cluster.server.store.log().stream()
                        .flatMap(entry -> entry.records(UsageInterval.class).stream())
                        .filter(usageInterval -> usageInterval.to() != null)
                        .mapToLong(usageInterval -> usageInterval.resources().amount("ncpus"))
                        .sum())
                .isEqualTo(reported);
    }

    @Test
    void aFormulaCountsTheGpusOfAWholeNodeAndItsMemoryOnlyOnce() {
        cluster.qmgr("set budget cpu formula=(ncpus+10*ngpus+mem/1048576)*walltime");
        start(StateMachineFixture.ALICE, "qa", 99, "select=1:ncpus=1,place=excl,walltime=10");
        start(StateMachineFixture.BOB, "qa", 99, "select=1:ncpus=1:mem=8gb,walltime=10");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 320.0);
        assertThat(usedAndHeld("bob")).containsExactly(0.0, 90.0);
    }

    @Test
    void aJobThatCannotPayForAWholeNodeGoesToASharedOneOrWaits() {
        cluster.qmgr("set node a1 sharing=force_excl Priority=9");
        long shares = cluster.submit("qa", "ncpus=1,walltime=300");
        long whole = cluster.submit("qa", "select=1:ncpus=1,place=excl,walltime=200");
        assertThat(cluster.nodesOf(shares)).containsExactly("a2");
        assertThat(cluster.comment(whole)).endsWith("has 700 left of 1000, and the job would hold 800");
    }

    /** Starts a job of alice's that immediately waits for a job of bob's. */
    private long waiter(String queue, String resources, long seconds) {
        long awaited = start(StateMachineFixture.BOB, "qa", seconds, "select=1:ncpus=1:host=a2,walltime=99");
        long waiter = start(StateMachineFixture.ALICE, queue, 999, resources + ",walltime=10");
        new JobScriptSimulator(cluster).beginWait(cluster.server.job(waiter).runId(), Set.of(awaited), null);
        cluster.runUntilIdle();
        assertThat(cluster.states(awaited, waiter)).isEqualTo("RS");
        return waiter;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select=1:ncpus=4:mem=1gb            | ncpus*walltime            | 4  | 0
            select=1:ncpus=1,place=excl         | ncpus*walltime            | 4  | 0
            select=1:ncpus=1:mem=6gb            | ncpus*walltime            | 3  | 3
            select=1:ncpus=4:mem=8gb            | ncpus*walltime            | 4  | 4
            select=1:ncpus=2:ngpus=2            | (ncpus+10*ngpus)*walltime | 22 | 20
            select=1:ncpus=2:mem=2gb            | (ncpus+mem/1048576)*walltime | 4 | 2
            select=1:ncpus=1:mem=1gb:mpiprocs=1 | (1+nodect+mpiprocs)*walltime | 3 | 0
            """)
    void aJobThatWaitsPaysForWhatItKeeps(String resources, String formula, double running, double waiting) {
        cluster.qmgr("set budget cpu amount=2000 formula=" + formula, "set sched sa fairshare_usage_res=" + formula);
        long waiter = waiter("qa", resources, 50);
        cluster.advance(20);
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(20 * waiting);
        cluster.advance(33);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 10 * running + 50 * waiting);
        cluster.server.endRun(waiter, FromMom.EndCause.EXITED, 0);
        double cost = 3 * running + 50 * waiting;
        assertThat(usedAndHeld("alice")).containsExactly(cost, 0.0);
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(cost);

        cluster.qmgr("set budget cpu formula=2*" + formula);
        cluster.runUntilIdle();
        assertThat(usedAndHeld("alice")).as("recounted").containsExactly(2 * cost, 0.0);
    }

    @Test
    void aWaiterPaysNeitherForAnOperatorsSuspensionNorForWaitingForRoom() {
        cluster.qmgr("set sched sa preemptive_sched=false");
        long waiter = waiter("qa", "select=1:ncpus=1:mem=6gb:host=a1", 50);
        start(StateMachineFixture.BOB, "qa", 80, "select=1:ncpus=4:host=a1,walltime=80");
        cluster.advance(10);
        cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.SUSPEND, waiter);
        cluster.advance(25);
        cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.RESUME, waiter);
        cluster.advance(40);
        assertThat(cluster.states(waiter)).isEqualTo("S");
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(3 * 25);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 3.0 * (10 + 25));
    }

    @Test
    void aWaitThatGoesOnCountsAgainstABudgetThatDemotes() {
        cluster.qmgr("set budget cpu when_spent=demote");
        waiter("qa", "select=1:ncpus=1:mem=6gb", 50);
        cluster.advance(40);
        assertThat(cluster.server
                        .view()
                        .budgets()
                        .overruns(cluster.server.now())
                        .values())
                .containsExactly(3.0 * (40 - 10));
    }

    @Test
    void aWaitCostsNothingThatItsReservationHasPaidFor() {
        String id = reservations.reserve("start=5 duration=100 select=1:ncpus=4:mem=8gb:host=a1");
        cluster.advance(5);
        long waiter = waiter(id, "select=1:ncpus=1:mem=6gb", 50);
        cluster.advance(52);
        cluster.server.endRun(waiter, FromMom.EndCause.EXITED, 0);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 400.0);
    }

    @Test
    void aMomIsSentNoCharge() {
        long job = cluster.submit("qa", "select=1:ncpus=1,place=excl,walltime=10");
        Job running = cluster.server.job(job);
        Placement placement = running.activeRun().orElseThrow().placement();
        JobPayload payload = cluster.server.store.payload(job).orElseThrow();
        LaunchSpec launchSpec = new LaunchSpec(
                running.runId(),
                "0",
                "qa",
                running.spec(),
                placement,
                0,
                1,
                false,
                null,
                payload.input(),
                payload.script());
        assertThat(Json.read(Json.text(placement), Placement.class)).isEqualTo(placement);
        assertThat(Json.text(launchSpec.placement())).doesNotContain("charge", "kept");
    }

    @Test
    void aJobWithNoWalltimeSpendsABudgetThatDemotesWhileItRuns() {
        cluster.qmgr("set budget cpu when_spent=demote amount=40");
        cluster.submit("qa", "ncpus=4");
        start(StateMachineFixture.ROOT, "qa", 20, "ncpus=4");
        long spent = start(StateMachineFixture.ALICE, "qa", 99, "ncpus=4");
        long within = start(StateMachineFixture.BOB, "qa", 99, "ncpus=4");
        cluster.advance(20);
        assertThat(cluster.states(spent, within)).isEqualTo("QR");
    }

    @Test
    void aReservationThatTheBudgetCannotPayForIsDenied() {
        assertThat(denial(reservations.requestAndAwait("start=100 duration=251 select=1:ncpus=4")))
                .contains("Budget cpu of user alice has 1000 left of 1000", "the reservation would hold 1004");
        assertThat(denial(reservations.requestAndAwait("start=100 duration=251 select=1:ncpus=1 place=excl")))
                .contains("would hold 1004");
        assertThat(denial(reservations.requestAndAwait(
                        "start=100 duration=100 select=1:ncpus=4 rrule=FREQ=HOURLY;COUNT=3")))
                .contains("would hold 1200");
        assertThat(denial(reservations.requestAndAwait("qmove=" + cluster.submit("qa", "ncpus=4,walltime=251"))))
                .contains("would hold 1004");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 0.0);
    }

    @Test
    void eachPeriodToComeHasOneAllowanceToReserve() {
        long later = Duration.ofDays(70).toSeconds();
        reservations.reserve("start=" + later + " duration=200 select=1:ncpus=4");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 0.0);
        assertThat(denial(reservations.requestAndAwait("start=" + (later + 500) + " duration=51 select=1:ncpus=4")))
                .contains("has 200 left");
        cluster.server.advance(later - 100);
        cluster.advance(1);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 800.0);
    }

    @Test
    void aReservationIsHeldThenChargedUsedOrNotAndItsJobsAreNotChargedAgain() {
        String id = reservations.reserve("start=10 duration=240 select=1:ncpus=4 Authorized_Users=bob");
        long plain = cluster.submit("qa", "ncpus=1,walltime=41");
        long own = start(StateMachineFixture.ALICE, id, 20, "ncpus=2");
        long guest = start(StateMachineFixture.BOB, id, 20, "ncpus=2,walltime=30");
        cluster.advance(10);
        cluster.restartServer();
        assertThat(cluster.states(plain, own, guest)).isEqualTo("QRR");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 960.0);
        cluster.advance(240);
        assertThat(usedAndHeld("alice")).containsExactly(960.0, 0.0);
        assertThat(usedAndHeld("bob")).containsExactly(40.0, 0.0);
    }

    @Test
    void aJobPaysForWhatItTakesBeyondItsReservation() {
        cluster.qmgr("set budget cpu formula=(ncpus+10*ngpus)*walltime");
        String id = reservations.reserve("start=1 duration=100 select=1:ncpus=1");
        cluster.advance(1);
        start(StateMachineFixture.ALICE, id, 10, "select=1:ncpus=1:ngpus=2,walltime=20");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 500.0);
    }

    @Test
    void anAlterationIsCheckedAndNeverGivesBackTimeThatHasPassed() {
        String id = reservations.reserve("start=1 duration=100 select=2:ncpus=4");
        assertThat(denial(reservations.alter(id, "duration=126"))).contains("would hold 1008");
        cluster.advance(11);
        reservations.alter(id, "select=1:ncpus=4");
        assertThat(usedAndHeld("alice")).containsExactly(40.0, 400.0);
        cluster.advance(10);
        reservations.alter(id, "start=50 duration=10");
        assertThat(usedAndHeld("alice")).containsExactly(120.0, 40.0);
        cluster.advance(55);
        cluster.server.run(new DeleteReservation(StateMachineFixture.ALICE, id));
        assertThat(usedAndHeld("alice")).containsExactly(140.0, 0.0);
    }

    @Test
    void aReservationAroundARunningJobTakesOverItsCost() {
        long job = start(StateMachineFixture.ALICE, "qa", 20, "ncpus=4,walltime=200");
        cluster.advance(10);
        reservations.reserve("job=" + job);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 800.0);
        cluster.advance(191);
        assertThat(usedAndHeld("alice")).containsExactly(800.0, 0.0);
    }

    @Test
    void maintenanceIsFree() {
        reservations.reserve(StateMachineFixture.ROOT, "start=1 duration=9999 hosts=a1");
        cluster.advance(5);
        assertThat(usedAndHeld("root")).containsExactly(0.0, 0.0);
    }

    @Test
    void noChangeToABudgetForgetsWhatWasUsedInItsPeriod() {
        start(StateMachineFixture.ALICE, "qa", 10, "select=1:ncpus=1,place=excl,walltime=100");
        reservations.reserve("start=1 duration=10 select=1:ncpus=2");
        cluster.advance(12);
        cluster.qmgr("set budget cpu formula=2*ncpus*walltime");
        assertThat(usedAndHeld("alice")).containsExactly(120.0, 0.0);
        cluster.server.advance(Duration.ofDays(31).toSeconds());
        cluster.advance(1);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 0.0);
        cluster.qmgr("set budget cpu period=year");
        assertThat(usedAndHeld("alice")).containsExactly(120.0, 0.0);

        cluster.qmgr("create budget own user=alice amount=1000 formula=ncpus*walltime period=quarter");
        start(StateMachineFixture.ALICE, "qa", 5, "ncpus=1,walltime=100");
        cluster.advance(5);
        assertThat(usedAndHeld("alice")).containsExactly(65.0, 0.0);
        cluster.qmgr("delete budget own");
        assertThat(usedAndHeld("alice")).containsExactly(130.0, 0.0);
    }
}
