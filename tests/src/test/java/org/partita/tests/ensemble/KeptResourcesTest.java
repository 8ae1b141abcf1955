package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.json.Json;
import org.partita.core.limit.Holder;
import org.partita.core.state.Budgets;
import org.partita.core.state.Purse;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Launch;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Payload;
import org.partita.server.machine.job.Suspension;
import org.partita.server.machine.reservation.DeleteReservation;

/** What jobs and reservations pay. Nodes have 4 CPUs, and the budget counts CPU-seconds. */
class KeptResourcesTest {
    private final Ensemble cluster = new Ensemble();
    private final Reserving reserving = new Reserving(cluster);

    KeptResourcesTest() {
        cluster.partition("a", 2);
        cluster.qmgr(
                "create resource ngpus type=long flag=nh",
                "set node a1 resources_available.mem=8gb resources_available.ngpus=2",
                "set node a2 resources_available.mem=8gb resources_available.ngpus=2",
                "create budget cpu user=PBS_GENERIC amount=1000 formula=ncpus*walltime");
    }

    private List<Double> usedAndHeld(String user) {
        Budgets budgets = cluster.server.view().budgets();
        Purse purse = budgets.of(List.of(new Holder(Holder.Type.USER, user))).get(0);
        return List.of(budgets.used(purse), budgets.held(purse));
    }

    private long start(Caller user, String queue, long seconds, String resources) {
        long job = cluster.post(user, seconds, resources, "queue=" + queue);
        cluster.settle();
        return job;
    }

    private static String denial(ReservationVerdict verdict) {
        assertThat(verdict.state()).isEqualTo(ReservationVerdict.State.DENIED);
        return ReservationVerdict.Objection.textOf(verdict.reasons());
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
        start(TestServer.ALICE, "qa", 10, resources + ",walltime=100");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 100 * paid);
        cluster.pass(10);
        assertThat(usedAndHeld("alice")).containsExactly(10 * paid, 0.0);
        assertThat(cluster.usage("sa", "alice")).isEqualTo(10 * paid);
        assertThat(cluster.server.store.log().stream()
                        .flatMap(entry -> entry.postings().stretches().stream())
                        .filter(stretch -> stretch.to() != null)
                        .mapToLong(stretch -> stretch.resources().amount("ncpus"))
                        .sum())
                .isEqualTo(reported);
    }

    @Test
    void aFormulaCountsTheGpusOfAWholeNodeAndItsMemoryOnlyOnce() {
        cluster.qmgr("set budget cpu formula=(ncpus+10*ngpus+mem/1048576)*walltime");
        start(TestServer.ALICE, "qa", 99, "select=1:ncpus=1,place=excl,walltime=10");
        start(TestServer.BOB, "qa", 99, "select=1:ncpus=1:mem=8gb,walltime=10");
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

    /** Starts a job of alice's that waits at once for one of bob's. */
    private long waiter(String queue, String resources, long seconds) {
        long awaited = start(TestServer.BOB, "qa", seconds, "select=1:ncpus=1:host=a2,walltime=99");
        long waiter = start(TestServer.ALICE, queue, 999, resources + ",walltime=10");
        new Scripts(cluster).await(cluster.server.job(waiter).runId(), Set.of(awaited), null);
        cluster.settle();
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
        cluster.pass(20);
        assertThat(cluster.usage("sa", "alice")).isEqualTo(20 * waiting);
        cluster.pass(33);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 10 * running + 50 * waiting);
        cluster.server.end(waiter, FromMom.Cause.EXITED, 0);
        double cost = 3 * running + 50 * waiting;
        assertThat(usedAndHeld("alice")).containsExactly(cost, 0.0);
        assertThat(cluster.usage("sa", "alice")).isEqualTo(cost);

        cluster.qmgr("set budget cpu formula=2*" + formula);
        cluster.settle();
        assertThat(usedAndHeld("alice")).as("recounted").containsExactly(2 * cost, 0.0);
    }

    @Test
    void aWaiterPaysNeitherForAnOperatorsSuspensionNorForWaitingForRoom() {
        cluster.qmgr("set sched sa preemptive_sched=false");
        long waiter = waiter("qa", "select=1:ncpus=1:mem=6gb:host=a1", 50);
        start(TestServer.BOB, "qa", 80, "select=1:ncpus=4:host=a1,walltime=80");
        cluster.pass(10);
        cluster.server.control(TestServer.ROOT, Suspension.BEGIN, waiter);
        cluster.pass(25);
        cluster.server.control(TestServer.ROOT, Suspension.END, waiter);
        cluster.pass(40);
        assertThat(cluster.states(waiter)).isEqualTo("S");
        assertThat(cluster.usage("sa", "alice")).isEqualTo(3 * 25);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 3.0 * (10 + 25));
    }

    @Test
    void aWaitThatGoesOnCountsAgainstABudgetThatDemotes() {
        cluster.qmgr("set budget cpu when_spent=demote");
        waiter("qa", "select=1:ncpus=1:mem=6gb", 50);
        cluster.pass(40);
        assertThat(cluster.server
                        .view()
                        .budgets()
                        .overruns(cluster.server.now())
                        .values())
                .containsExactly(3.0 * (40 - 10));
    }

    @Test
    void aWaitCostsNothingThatItsReservationHasPaidFor() {
        String id = reserving.confirmed("start=5 duration=100 select=1:ncpus=4:mem=8gb:host=a1");
        cluster.pass(5);
        long waiter = waiter(id, "select=1:ncpus=1:mem=6gb", 50);
        cluster.pass(52);
        cluster.server.end(waiter, FromMom.Cause.EXITED, 0);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 400.0);
    }

    @Test
    void aMomIsSentNoCharge() {
        long job = cluster.submit("qa", "select=1:ncpus=1,place=excl,walltime=10");
        Job running = cluster.server.job(job);
        Placement placement = running.activeRun().orElseThrow().placement();
        Payload payload = cluster.server.store.payload(job).orElseThrow();
        Launch launch = new Launch(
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
        assertThat(Json.text(launch.placement())).doesNotContain("charge", "kept");
    }

    @Test
    void aJobWithNoWalltimeSpendsABudgetThatDemotesWhileItRuns() {
        cluster.qmgr("set budget cpu when_spent=demote amount=40");
        cluster.submit("qa", "ncpus=4");
        start(TestServer.ROOT, "qa", 20, "ncpus=4");
        long spent = start(TestServer.ALICE, "qa", 99, "ncpus=4");
        long within = start(TestServer.BOB, "qa", 99, "ncpus=4");
        cluster.pass(20);
        assertThat(cluster.states(spent, within)).isEqualTo("QR");
    }

    @Test
    void aReservationThatTheBudgetCannotPayForIsDenied() {
        assertThat(denial(reserving.ask("start=100 duration=251 select=1:ncpus=4")))
                .contains("Budget cpu of user alice has 1000 left of 1000", "the reservation would hold 1004");
        assertThat(denial(reserving.ask("start=100 duration=251 select=1:ncpus=1 place=excl")))
                .contains("would hold 1004");
        assertThat(denial(reserving.ask("start=100 duration=100 select=1:ncpus=4 rrule=FREQ=HOURLY;COUNT=3")))
                .contains("would hold 1200");
        assertThat(denial(reserving.ask("qmove=" + cluster.submit("qa", "ncpus=4,walltime=251"))))
                .contains("would hold 1004");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 0.0);
    }

    @Test
    void eachPeriodToComeHasOneAllowanceToReserve() {
        long later = Duration.ofDays(70).toSeconds();
        reserving.confirmed("start=" + later + " duration=200 select=1:ncpus=4");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 0.0);
        assertThat(denial(reserving.ask("start=" + (later + 500) + " duration=51 select=1:ncpus=4")))
                .contains("has 200 left");
        cluster.server.advance(later - 100);
        cluster.pass(1);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 800.0);
    }

    @Test
    void aReservationIsHeldThenChargedUsedOrNotAndItsJobsAreNotChargedAgain() {
        String id = reserving.confirmed("start=10 duration=240 select=1:ncpus=4 Authorized_Users=bob");
        long plain = cluster.submit("qa", "ncpus=1,walltime=41");
        long own = start(TestServer.ALICE, id, 20, "ncpus=2");
        long guest = start(TestServer.BOB, id, 20, "ncpus=2,walltime=30");
        cluster.pass(10);
        cluster.restart();
        assertThat(cluster.states(plain, own, guest)).isEqualTo("QRR");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 960.0);
        cluster.pass(240);
        assertThat(usedAndHeld("alice")).containsExactly(960.0, 0.0);
        assertThat(usedAndHeld("bob")).containsExactly(40.0, 0.0);
    }

    @Test
    void aJobPaysForWhatItTakesBeyondItsReservation() {
        cluster.qmgr("set budget cpu formula=(ncpus+10*ngpus)*walltime");
        String id = reserving.confirmed("start=1 duration=100 select=1:ncpus=1");
        cluster.pass(1);
        start(TestServer.ALICE, id, 10, "select=1:ncpus=1:ngpus=2,walltime=20");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 500.0);
    }

    @Test
    void anAlterationIsCheckedAndNeverGivesBackTimeThatHasPassed() {
        String id = reserving.confirmed("start=1 duration=100 select=2:ncpus=4");
        assertThat(denial(reserving.alter(id, "duration=126"))).contains("would hold 1008");
        cluster.pass(11);
        reserving.alter(id, "select=1:ncpus=4");
        assertThat(usedAndHeld("alice")).containsExactly(40.0, 400.0);
        cluster.pass(10);
        reserving.alter(id, "start=50 duration=10");
        assertThat(usedAndHeld("alice")).containsExactly(120.0, 40.0);
        cluster.pass(55);
        cluster.server.run(new DeleteReservation(TestServer.ALICE, id));
        assertThat(usedAndHeld("alice")).containsExactly(140.0, 0.0);
    }

    @Test
    void aReservationAroundARunningJobTakesOverItsCost() {
        long job = start(TestServer.ALICE, "qa", 20, "ncpus=4,walltime=200");
        cluster.pass(10);
        reserving.confirmed("job=" + job);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 800.0);
        cluster.pass(191);
        assertThat(usedAndHeld("alice")).containsExactly(800.0, 0.0);
    }

    @Test
    void maintenanceIsFree() {
        reserving.confirmed(TestServer.ROOT, "start=1 duration=9999 hosts=a1");
        cluster.pass(5);
        assertThat(usedAndHeld("root")).containsExactly(0.0, 0.0);
    }

    @Test
    void noChangeToABudgetForgetsWhatWasUsedInItsPeriod() {
        start(TestServer.ALICE, "qa", 10, "select=1:ncpus=1,place=excl,walltime=100");
        reserving.confirmed("start=1 duration=10 select=1:ncpus=2");
        cluster.pass(12);
        cluster.qmgr("set budget cpu formula=2*ncpus*walltime");
        assertThat(usedAndHeld("alice")).containsExactly(120.0, 0.0);
        cluster.server.advance(Duration.ofDays(31).toSeconds());
        cluster.pass(1);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 0.0);
        cluster.qmgr("set budget cpu period=year");
        assertThat(usedAndHeld("alice")).containsExactly(120.0, 0.0);

        cluster.qmgr("create budget own user=alice amount=1000 formula=ncpus*walltime period=quarter");
        start(TestServer.ALICE, "qa", 5, "ncpus=1,walltime=100");
        cluster.pass(5);
        assertThat(usedAndHeld("alice")).containsExactly(65.0, 0.0);
        cluster.qmgr("delete budget own");
        assertThat(usedAndHeld("alice")).containsExactly(130.0, 0.0);
    }
}
