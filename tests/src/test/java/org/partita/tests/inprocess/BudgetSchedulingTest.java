package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.ReservationRequest;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Reason;
import org.partita.core.limit.LimitEntity;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.RerunJob;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.tests.simulation.InProcessCluster;

class BudgetSchedulingTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final StateMachineFixture server = cluster.server;

    BudgetSchedulingTest() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 1);
    }

    private long job(AuthenticatedCaller user, String queue, long seconds, String resources) {
        return cluster.submitOnly(user, seconds, resources, "queue=" + queue);
    }

    private List<Double> usedAndHeld(String user) {
        BudgetLedger budgetLedger = server.view().budgets();
        BudgetAccount budgetAccount = budgetLedger
                .accountsOf(List.of(new LimitEntity(LimitEntity.Type.USER, user)))
                .get(0);
        return List.of(budgetLedger.used(budgetAccount), budgetLedger.claimed(budgetAccount));
    }

    @Test
    void twoSchedulersCannotBothSpendTheSameBalance() {
        cluster.qmgr("create budget cpu user=alice amount=500 formula=ncpus*walltime");
        long first = job(StateMachineFixture.ALICE, "qa", 10, "ncpus=3,walltime=100");
        long second = job(StateMachineFixture.ALICE, "qb", 10, "ncpus=3,walltime=100");
        cluster.runUntilIdle();
        assertThat(cluster.states(first, second)).isEqualTo("RQ");
        assertThat(cluster.comment(second))
                .isEqualTo("Not Running: Budget cpu of user alice has 200 left of 500, and the job would hold 300");
        assertThat(cluster.explain(second).forecast().reason()).isInstanceOf(Reason.OverBudget.class);
        cluster.advance(9);
        cluster.restartServer();
        assertThat(cluster.states(first, second)).isEqualTo("FR");
        assertThat(usedAndHeld("alice")).containsExactly(30.0, 300.0);
        assertThat(server.control(StateMachineFixture.ROOT, new AlterJob(null, Map.of("walltime", "160")), second))
                .containsExactly(ErrorCode.OVER_BUDGET);
    }

    @Test
    void aSpentBudgetStillGetsTheFreeNodesAndARateScalesBudgetAndFairshare() {
        cluster.startMom("free");
        cluster.runUntilIdle();
        cluster.qmgr(
                "set node free partition=a charge_rate=0 Priority=-1",
                "set node a1 charge_rate=2.5",
                "create budget cpu user=PBS_GENERIC amount=100 formula=ncpus*walltime");
        long paid = job(StateMachineFixture.ALICE, "qa", 20, "walltime=40");
        long free = job(StateMachineFixture.ALICE, "qa", 20, "walltime=40");
        long others = job(StateMachineFixture.BOB, "qa", 20, "walltime=40");
        cluster.runUntilIdle();
        assertThat(Stream.of(paid, free, others).flatMap(job -> cluster.nodesOf(job).stream()))
                .containsExactly("a1", "free", "a1");
        cluster.advance(20);
        assertThat(usedAndHeld("alice")).containsExactly(50.0, 0.0);
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(50);
    }

    @ParameterizedTest
    @CsvSource({"charge_drain=true,180,80", "charge_reservations=false,0,0", "comment=defaults,0,80"})
    void idleCpusAreChargedAsTheBudgetSays(String setting, double drain, double reserved) {
        server.advance(60 - server.now() % 60);
        cluster.qmgr(
                "create budget a user=alice amount=9999 formula=ncpus*walltime " + setting,
                "create budget b user=bob amount=100 formula=ncpus*walltime " + setting);
        job(StateMachineFixture.ROOT, "qa", 999, "walltime=999");
        job(StateMachineFixture.ALICE, "qa", 9, "ncpus=4,walltime=9");
        cluster.runUntilIdle();
        server.run(new RequestReservation(
                StateMachineFixture.BOB,
                new ReservationRequest(
                        server.now() + 5, null, 20L, false, null, null, null, Map.of("ncpus", "4"), null, null, null),
                null));
        cluster.advance(62);
        assertThat(usedAndHeld("alice").get(0)).isCloseTo(drain, withinPercentage(10));
        assertThat(usedAndHeld("bob").get(0)).isEqualTo(reserved);
    }

    @ParameterizedTest
    @ValueSource(strings = {"min_walltime=10", "min_walltime=10,max_walltime=900"})
    void aJobThatShrinksToFitShrinksToItsBudgetAlsoAfterARequeue(String walltimes) {
        cluster.qmgr("create budget cpu user=alice amount=100 formula=ncpus*walltime");
        long job = cluster.submit("qa", "ncpus=2," + walltimes);
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 100.0);

        cluster.advance(10);
        server.control(StateMachineFixture.ROOT, new RerunJob(true), job);
        cluster.runUntilIdle();

        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(usedAndHeld("alice")).containsExactly(20.0, 80.0);
    }

    @Test
    void aJobThatCannotAffordEveryNodeBorrowsThoseThatItCan() {
        cluster.qmgr(
                "set partition a borrow_enable=true",
                "set partition b lend_enable=true",
                "create budget cpu user=alice amount=0");
        long job = cluster.submit("qa", "walltime=100");
        assertThat(cluster.states(job)).isEqualTo("Q");

        cluster.qmgr("set node b1 charge_rate=0");
        cluster.advance(5);

        assertThat(cluster.nodesOf(job)).containsExactly("b1");
    }

    @Test
    void nodesAreWokenOnlyForTheJobsThatTheBudgetCanPayFor() {
        cluster.addPartition("c", 3);
        Stream.of("c1", "c2", "c3").forEach(node -> cluster.qmgr("set node " + node + " poweroff_eligible=true"));
        cluster.qmgr(
                "set server srv power_sleep_command=/sleep power_wake_command=/wake power_idle_time=100",
                "create budget cpu user=alice amount=500 formula=ncpus*walltime");
        cluster.advance(150);

        Stream.of(1, 2, 3).forEach(each -> cluster.submit("qc", "ncpus=4,walltime=100"));
        cluster.advance(5);

        assertThat(cluster.powerCommands.log)
                .filteredOn(line -> line.startsWith("/wake"))
                .hasSize(1);
    }

    @Test
    void noAlertIsRaisedForJobsThatWaitForTheirBudgetBesideIdleNodes() {
        cluster.addPartition("c", 3);
        cluster.qmgr(
                "set node c1 charge_rate=0 Priority=9",
                "set node c2 charge_rate=0",
                "create budget cpu user=alice amount=500 formula=ncpus*walltime");
        job(StateMachineFixture.BOB, "qc", 999, "ncpus=4,walltime=999");
        cluster.runUntilIdle();
        long top = cluster.submit("qc", "select=2:ncpus=4,walltime=130");
        long spent = cluster.submit("qa", "walltime=501");
        cluster.advance(200);

        assertThat(Stream.of(top, spent).map(cluster::comment)).allMatch(comment -> comment.contains("Budget cpu"));
        assertThat(cluster.alerts()).isEmpty();
    }

    @Test
    void aNewPeriodKeepsNothingOfThoseWhoSpentInTheLast() {
        cluster.qmgr("create budget cpu project=PBS_GENERIC amount=100");
        cluster.submitOnly(StateMachineFixture.ALICE, 1, "walltime=10", "queue=qa,project=once");
        cluster.advance(5);
        assertThat(server.view().budgets().knownEntities()).hasSize(1);

        server.advance(Duration.ofDays(31).toSeconds());
        cluster.advance(1);

        assertThat(server.view().budgets().knownEntities()).isEmpty();
    }

    @Test
    void theAuditFindsBudgetsThatDoNotWorkAndJobsThatNoBudgetCouldPayFor() {
        cluster.qmgr(
                "create resource ngpus type=long flag=nh",
                "create budget half user=bob",
                "create budget gpu user=bob percent=10 formula=ngpus*walltime",
                "create budget each project=PBS_GENERIC amount=99 when_spent=demote",
                "create budget cpu user=alice amount=100 formula=ncpus*walltime",
                "set queue qa resources_default.walltime=60");
        cluster.submit("qa", "");
        cluster.submit("qa", "");
        cluster.submit("qa", "walltime=101");
        cluster.submit("qb", "");

        assertThat(cluster.checkConfig().stream().map(finding -> finding.subject() + ": " + finding.problem()))
                .filteredOn(line -> line.contains("budget") && !line.startsWith("queue workq"))
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).startsWith("budget half: it has no effect"),
                        line -> assertThat(line).startsWith("budget gpu: its allowance is 0"),
                        line -> assertThat(line).startsWith("budget each: all projects share one allowance"),
                        line -> assertThat(line).startsWith("queue qb: it has no default walltime"),
                        line -> assertThat(line)
                                .endsWith("qa: one job alone costs more than all of budget cpu")
                                .startsWith("job "),
                        line -> assertThat(line).contains("qb: with no walltime, one job alone costs more"));
    }

    @Test
    void aNewBudgetCountsWhatRunsElsewhereAndStartsOnlyTheSubjobsThatItCovers() {
        cluster.submit("qb", "walltime=100");
        cluster.qmgr("create budget cpu user=alice amount=350 formula=ncpus*walltime");

        long array = cluster.submitOnly(
                StateMachineFixture.ALICE, 999, "walltime=100", "queue=qa,array_indices_submitted=1-4");
        cluster.advance(1);

        assertThat(usedAndHeld("alice")).containsExactly(0.0, 300.0);
        assertThat(cluster.explain(array).forecast().reason()).isInstanceOf(Reason.OverBudget.class);
    }

    @Test
    void aJobWithoutAWalltimeIsToldToGiveOne() {
        cluster.qmgr("create budget cpu group=users amount=1000");
        assertThat(cluster.comment(cluster.submit("qa", "")))
                .endsWith("Budget cpu of group users has 1000 left of 1000, and a job needs a walltime to be paid for");
        assertThat(cluster.explain(cluster.submit("qa", "")).toString())
                .contains("more than the budget's whole allowance");
    }

    @Test
    void aBudgetThatDemotesLetsOthersGoFirstAndThenRunsTheJob() {
        cluster.qmgr("create budget cpu user=alice amount=40 formula=ncpus*walltime when_spent=demote");
        long within = job(StateMachineFixture.ALICE, "qa", 10, "ncpus=4,walltime=10");
        long beyond = job(StateMachineFixture.ALICE, "qa", 10, "ncpus=4,walltime=10");
        long other = job(StateMachineFixture.BOB, "qa", 10, "ncpus=4,walltime=10");
        cluster.runUntilIdle();
        cluster.advance(10);
        assertThat(cluster.states(within, beyond, other)).isEqualTo("FQR");
        assertThat(cluster.explain(beyond).forecast().terms())
                .anyMatch(term -> term.value().contains("Budget cpu"));
        cluster.advance(10);
        assertThat(cluster.states(beyond)).isEqualTo("R");
    }

    @Test
    void aPercentageFollowsTheCalendarAndANewPeriodStartsAfresh() {
        cluster.qmgr("create budget cpu user=alice percent=10");
        long big = job(StateMachineFixture.ALICE, "qa", 9_999_999, "ncpus=4,walltime=148:00:00");
        long next = job(StateMachineFixture.ALICE, "qb", 9_999_999, "walltime=10:00:00");
        cluster.runUntilIdle();
        assertThat(cluster.comment(next)).contains("has 3.2 left of 595.2");
        server.advance(LocalDate.of(1970, 2, 1).atStartOfDay(ZoneOffset.UTC).toEpochSecond() - server.now());
        cluster.advance(1);
        assertThat(cluster.states(big, next)).isEqualTo("FR");
        assertThat(usedAndHeld("alice")).containsExactly(0.0, 10.0);
        assertThat(((Budget) server.view().find(ObjectKind.BUDGET, "cpu").orElseThrow())
                        .term()
                        .allowance())
                .isCloseTo(0.1 * 8 * 28 * 24, within(1e-9));
    }

    @Test
    void aBudgetThatContradictsItselfIsRefusedAndAnIncompleteOneSaysSo() {
        assertThat(server.qmgr("create budget cpu user=alice"))
                .singleElement()
                .asString()
                .contains("no effect until");
        assertThat(Stream.of("group=users", "amount=1 percent=1", "formula=ncpu*walltime")
                        .map(edit -> StateMachineFixture.refusal(() -> server.qmgr("set budget cpu " + edit))
                                .hint()))
                .containsExactly(
                        "a budget is for one user, group or project; unset the other",
                        "a budget has an amount or a percent; unset the other",
                        "in formula; did you mean ncpus?");
    }
}
