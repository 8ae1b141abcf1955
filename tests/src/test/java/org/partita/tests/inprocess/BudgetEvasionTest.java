package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.ResourceUsage;
import org.partita.core.limit.LimitEntity;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.state.ChangeAction;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;
import org.partita.tests.simulation.ReservationFixture;

/**
 * Checks that a budget cannot be evaded by a wait, a new period or a made-up project. Nodes have 4 CPUs, and budgets
 * count CPU-seconds.
 */
class BudgetEvasionTest {
    private static final String ALICE = "u:alice";
    private static final String NO_PROJECT = "p:_pbs_project_default";
    private static final long FEBRUARY =
            LocalDate.of(1970, 2, 1).atStartOfDay(ZoneOffset.UTC).toEpochSecond();

    private final InProcessCluster cluster = new InProcessCluster();
    private final StateMachineFixture server = cluster.server;

    BudgetEvasionTest() {
        cluster.addPartition("a", 2);
        cluster.qmgr(
                "create resource ngpus type=long flag=nh",
                "set node a1 resources_available.mem=8gb resources_available.ngpus=2");
    }

    private void budget(String settings) {
        cluster.qmgr("create budget cpu formula=ncpus*walltime " + settings);
    }

    /** Returns the used and held amounts as partita budget shows them. */
    private List<Double> usedAndHeld(String holder) {
        BudgetLedger budgetLedger = server.view().budgets();
        BudgetAccount budgetAccount =
                budgetLedger.accountsOf(List.of(LimitEntity.parse(holder))).get(0);
        return List.of(
                budgetLedger.used(budgetAccount),
                budgetLedger.claimed(budgetAccount)
                        + budgetLedger.overruns(server.now()).getOrDefault(budgetAccount.key(), 0.0));
    }

    /** Makes a job of alice's wait for a new job of bob's, and returns bob's job. */
    private long await(long waiter) {
        long awaited = cluster.submitOnly(StateMachineFixture.BOB, 9999, "select=1:ncpus=1:host=a2", "queue=qa");
        cluster.runUntilIdle();
        new JobScriptSimulator(cluster).beginWait(server.job(waiter).runId(), Set.of(awaited), null);
        cluster.runUntilIdle();
        return awaited;
    }

    /** Starts a waiting job whose memory makes 3 CPUs unusable, whether it is running or waiting. */
    private long waiter(long walltime) {
        long waiter = cluster.submit("qa", "select=1:ncpus=1:mem=6gb,walltime=" + walltime);
        await(waiter);
        return waiter;
    }

    private void end(long job) {
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        cluster.runUntilIdle();
    }

    private long inProject(String project, String attributes) {
        long job = cluster.submitOnly(
                StateMachineFixture.ALICE, 60, "walltime=60", "queue=qa,project=" + project + attributes);
        cluster.runUntilIdle();
        return job;
    }

    private List<ErrorCode> extend(long job, long walltime) {
        return server.control(StateMachineFixture.ROOT, new AlterJob(null, Map.of("walltime", "" + walltime)), job);
    }

    @Test
    void aWaitIsHeldAsItGoesOnAndNoOtherJobCanSpendThat() {
        budget("user=alice amount=1000");
        waiter(10);
        cluster.advance(100);
        cluster.restartServer();
        long next = cluster.submit("qa", "walltime=671");

        assertThat(usedAndHeld(ALICE)).containsExactly(0.0, 330.0);
        assertThat(cluster.states(next)).isEqualTo("Q");
        assertThat(server.store.log())
                .filteredOn(entry -> entry.action() == ChangeAction.ADVANCED)
                .hasSizeBetween(1, 40);
    }

    @Test
    void aWaitThatItsBudgetCannotPayForUsesUpWalltimeAndOverdrawsNothing() {
        budget("user=alice amount=120");
        long waiter = waiter(10);
        cluster.advance(35);

        assertThat(cluster.comment(waiter)).endsWith("with nothing left in budget cpu, so its walltime runs");
        assertThat(usedAndHeld(ALICE)).containsExactly(0.0, 120.0);
        cluster.advance(10);
        assertThat(cluster.states(waiter)).isEqualTo("F");
        assertThat(cluster.comment(waiter)).contains("exceeded resource");
        assertThat(usedAndHeld(ALICE)).containsExactly(120.0, 0.0);
    }

    @Test
    void theClockStopsAgainWhenTheBudgetIsRaised() {
        budget("user=alice amount=60");
        long waiter = waiter(20);
        long since = server.now();
        cluster.advance(10);
        assertThat(server.control(StateMachineFixture.ALICE, new AlterJob(null, Map.of("walltime", "5")), waiter))
                .containsExactly(ErrorCode.OVER_BUDGET);

        cluster.qmgr("set budget cpu amount=1000");
        cluster.advance(50);

        assertThat(cluster.comment(waiter)).endsWith("having given back its CPUs");
        end(waiter);
        assertThat(usedAndHeld(ALICE)).containsExactly(3.0 * (1 + server.now() - since), 0.0);
    }

    @Test
    void aWaitThatNoServerWatchedOverdrawsNothing() {
        budget("user=alice amount=120");
        long waiter = waiter(10);

        server.advance(500);
        server.endRun(waiter, FromMom.EndCause.EXITED, 0);

        assertThat(usedAndHeld(ALICE)).containsExactly(120.0, 0.0);
    }

    @Test
    void aFlatFeeIsPaidOnceByARunThatWaited() {
        budget("user=alice amount=1000");
        cluster.qmgr(
                "set budget cpu formula=100*ngpus+ngpus*walltime",
                "set sched sa fairshare_usage_res=100*ngpus+ngpus*walltime");
        long waiter = cluster.submit("qa", "select=1:ncpus=1:ngpus=2,walltime=10");
        cluster.advance(5);
        await(waiter);
        cluster.advance(20);
        end(waiter);

        assertThat(usedAndHeld(ALICE)).containsExactly(250.0, 0.0);
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(250);
    }

    @Test
    void idleCpusPayNoFlatFee() {
        budget("user=alice amount=99999 charge_drain=true");
        cluster.qmgr(
                "set budget cpu formula=1000+ncpus*walltime", "set sched sa fairshare_usage_res=1000+ncpus*walltime");
        new ReservationFixture(cluster)
                .reserve(StateMachineFixture.BOB, "start=1 duration=999 select=1:ncpus=4:host=a2");
        cluster.submitOnly(StateMachineFixture.ROOT, 200, "walltime=200", "queue=qa");
        cluster.submit("qa", "ncpus=4,walltime=9");

        cluster.advance(100);

        assertThat(List.of(usedAndHeld(ALICE).get(0), cluster.fairshareUsage("sa", "bob")))
                .allMatch(used -> used > 1 && used <= 400);
    }

    @Test
    void computingDuringAWaitIsNotFree() {
        budget("user=alice amount=1000");
        long waiter = cluster.submit("qa", "select=1:ncpus=4:host=a1,walltime=100");
        await(waiter);
        cluster.advance(50);
        FromMom.Ended ended = new FromMom.Ended(
                server.job(waiter).runId(),
                FromMom.EndCause.EXITED,
                0,
                new ResourceUsage(50, 200_000, 0, 0),
                server.now(),
                null);

        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a1", ended));

        assertThat(usedAndHeld(ALICE)).containsExactly(200.0, 0.0);
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wait", "demote"})
    void anExtensionIsPaidByThePeriodInWhichItIsGiven(String whenSpent) {
        server.advance(FEBRUARY - 10 - server.now());
        budget("user=alice amount=1000 when_spent=" + whenSpent);
        long job = cluster.submit("qa", "ncpus=2,walltime=50");
        cluster.advance(20);
        assertThat(usedAndHeld(ALICE)).containsExactly(0.0, 0.0);

        assertThat(extend(job, 100)).isEmpty();
        assertThat(extend(job, 150)).isEmpty();
        cluster.restartServer();
        assertThat(usedAndHeld(ALICE)).containsExactly(0.0, 200.0);
        assertThat(extend(job, 551)).hasSize(whenSpent.equals("wait") ? 1 : 0);
        // Advance only the server's clock, because a fake mom enforces the original walltime by its own clock.
        server.advance(60);
        end(job);

        assertThat(usedAndHeld(ALICE)).containsExactly(60.0, 0.0);
    }

    @Test
    void aWaitIsPaidByThePeriodInWhichItLies() {
        server.advance(FEBRUARY - 10 - server.now());
        budget("user=alice amount=1000");
        long early = waiter(100);
        long late = cluster.submit("qa", "select=1:ncpus=1:mem=2gb,walltime=100");
        cluster.advance(20);
        await(late);
        cluster.advance(20);

        assertThat(usedAndHeld(ALICE)).containsExactly(0.0, 3.0 * 30 + 20);
        end(early);
        end(late);
        assertThat(usedAndHeld(ALICE)).containsExactly(3.0 * 30 + 20, 0.0);
    }

    @Test
    void aRunWithNoWalltimeGoesOnSpendingABudgetThatDemotesInTheNextPeriod() {
        server.advance(FEBRUARY - 10 - server.now());
        budget("user=alice amount=1000 when_spent=demote");
        long job = cluster.submit("qa", "ncpus=2");
        cluster.advance(40);

        assertThat(usedAndHeld(ALICE)).containsExactly(0.0, 60.0);
        end(job);
        assertThat(usedAndHeld(ALICE)).containsExactly(60.0, 0.0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PBS_GENERIC", "_pbs_project_default"})
    void aMadeUpProjectGetsNoAllowanceOfItsOwn(String holder) {
        budget("amount=100 project=" + holder);
        long first = inProject("one", "");
        long second = inProject("two", "");
        long generic = inProject("PBS_GENERIC", "");
        long child = inProject("three", ",parent=" + first);
        assertThat(server.control(StateMachineFixture.ALICE, new AlterJob(Map.of("project", "four"), null), second))
                .isEmpty();
        cluster.runUntilIdle();

        assertThat(cluster.states(first, second, generic, child)).isEqualTo("RQQQ");
        assertThat(cluster.comment(second)).contains("Budget cpu of project _pbs_project_default has 40 left");
        assertThat(new ReservationFixture(cluster)
                        .requestAndAwait("qmove=" + second)
                        .toString())
                .contains("DENIED", "Budget cpu");
    }

    @Test
    void aReservationAroundAJobOfAMadeUpProjectIsPaidOnce() {
        budget("amount=100 project=PBS_GENERIC");

        new ReservationFixture(cluster).reserve("job=" + inProject("one", ""));

        assertThat(usedAndHeld(NO_PROJECT)).containsExactly(0.0, 60.0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set budget cpu projects=one",
                "set node a2 acl_projects=+one",
                "create access some nodes_with.ngpus=2 acl_projects=one",
                "create budget own project=one amount=100 formula=ncpus*walltime"
            })
    void aProjectThatAnAdminNamesTakesItsUsageWithIt(String naming) {
        budget("amount=150 project=PBS_GENERIC");
        inProject("one", "");
        inProject("two", "");
        cluster.advance(60);
        assertThat(usedAndHeld(NO_PROJECT)).containsExactly(120.0, 0.0);

        cluster.qmgr(naming);
        cluster.advance(1);
        cluster.restartServer();

        assertThat(usedAndHeld("p:one")).containsExactly(60.0, 0.0);
        assertThat(usedAndHeld(NO_PROJECT)).containsExactly(60.0, 0.0);
        assertThat(cluster.states(inProject("three", ""))).isEqualTo("R");
    }

    @Test
    void aProjectThatLosesItsBudgetBringsItsUsageBack() {
        budget("amount=150 project=PBS_GENERIC");
        cluster.qmgr("create budget own project=one amount=100 formula=ncpus*walltime");
        inProject("one", "");
        cluster.advance(60);

        cluster.qmgr("delete budget own");
        cluster.advance(1);

        assertThat(usedAndHeld(NO_PROJECT)).containsExactly(60.0, 0.0);
    }

    @Test
    void onlyABudgetForEachProjectListsProjects() {
        assertThat(StateMachineFixture.refusal(() -> budget("user=alice projects=one"))
                        .hint())
                .isEqualTo("projects is for a budget with project=PBS_GENERIC");
    }
}
