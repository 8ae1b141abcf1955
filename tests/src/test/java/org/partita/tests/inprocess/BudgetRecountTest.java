package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.limit.LimitEntity;
import org.partita.core.report.ReportTable;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;
import org.partita.server.ServerAssembly;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.ChargeHistory;
import org.partita.server.accounting.PgChargeHistory;
import org.partita.server.accounting.report.ReportRequest;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.store.PgStore;
import org.partita.server.store.QueryPool;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.ReportFixtures;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;
import org.partita.tests.simulation.ReservationFixture;
import org.partita.tests.simulation.ScriptedMonth;

/** Replays an in-process cluster's commits into a real database, and recounts the charges from there. */
@ExtendWith(SharedFixtures.class)
class BudgetRecountTest {
    @Test
    void historyGivesWhatWasChargedAsItHappened(TestPostgres postgres) {
        InProcessCluster cluster = new InProcessCluster();
        cluster.addPartition("a", 3);
        cluster.qmgr(
                "set node a1 charge_rate=2.5 Priority=9",
                "set queue qa max_run=[u:alice=1]",
                "create budget cpu user=PBS_GENERIC amount=99999 formula=(ncpus+mem/1048576)*walltime");
        ReservationFixture reservations = new ReservationFixture(cluster);
        String id = reservations.reserve("start=30 duration=20 select=2:ncpus=2");
        cluster.submitOnly(StateMachineFixture.ALICE, 5, "ncpus=2,walltime=9", "queue=" + id);
        cluster.submitOnly(StateMachineFixture.ALICE, 7, "select=1:ncpus=1,place=excl,walltime=9", "queue=qa");
        cluster.submitOnly(StateMachineFixture.ALICE, 9, "ncpus=0,walltime=10", "queue=qa");
        cluster.submitOnly(StateMachineFixture.BOB, 8, "ncpus=3,mem=1gb,walltime=9", "queue=qa");
        cluster.advance(40);
        reservations.alter(id, "select=1:ncpus=2");
        cluster.advance(20);
        cluster.qmgr("set node a1 resources_available.mem=8gb");
        long waiter = cluster.submitOnly(
                StateMachineFixture.BOB, 99, "select=1:ncpus=1:mem=3gb:host=a1,walltime=9", "queue=qa");
        long awaited = cluster.submitOnly(StateMachineFixture.BOB, 20, "ncpus=1,walltime=30", "queue=qa");
        cluster.runUntilIdle();
        new JobScriptSimulator(cluster).beginWait(cluster.server.job(waiter).runId(), Set.of(awaited), null);
        cluster.advance(20);
        cluster.server.endRun(waiter, FromMom.EndCause.EXITED, 0);
        cluster.submit("qa", "walltime=99");
        cluster.submit("qa", "walltime=99");
        cluster.advance(1);

        String url = postgres.newDatabase();
        QueryPool queryPool = ScriptedMonth.storeIn(cluster, postgres, url);
        // Release 0.1.0 stored runs without a charge.
        postgres.query(url, "UPDATE runs SET charge = NULL WHERE username = 'bob' RETURNING job_id");
        ClusterState view = cluster.server.view();
        Budget budget = (Budget) view.find(ObjectKind.BUDGET, "cpu").orElseThrow();
        ChargeHistory.Snapshot snapshot =
                new PgChargeHistory(queryPool).snapshot(budget, view.catalog()).await();

        assertThat(snapshot.spent()).containsOnlyKeys("alice", "bob");
        assertThat(snapshot.waits())
                .extracting(ChargeHistory.UsageGroup::seconds)
                .containsExactly(20.0);
        snapshot.spent().forEach((user, spent) -> {
            BudgetAccount budgetAccount = new BudgetAccount(budget, new LimitEntity(LimitEntity.Type.USER, user));
            assertThat(recount(budgetAccount, snapshot, view.catalog()))
                    .isPositive()
                    .isCloseTo(spent, within(1e-6));
        });
        assertThat(postgres.query(
                        url, "SELECT ncpus FROM run_history WHERE username = 'alice' AND queue = 'qa' ORDER BY job"))
                .containsExactly("4", "1");
        assertThat(new PgStore(
                                postgres.vertx(),
                                PostgresDatabase.at(url).connector(),
                                "month",
                                ServerAssembly.TABLES,
                                new SimpleMeterRegistry())
                        .open()
                        .await()
                        .changes())
                .filteredOn(Change.PutBlockedClock.class::isInstance)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(view.asChanges()
                        .filter(Change.PutBlockedClock.class::isInstance)
                        .toList());
    }

    @Test
    void reportsAndRecountsAgreeWithTheBudgetAboutWaitsAndRunsOfAnEarlierPeriod(TestPostgres postgres) {
        InProcessCluster cluster = new InProcessCluster();
        StateMachineFixture server = cluster.server;
        server.advance(LocalDate.of(1970, 2, 1).atStartOfDay(ZoneOffset.UTC).toEpochSecond() - 10 - server.now());
        cluster.addPartition("a", 2);
        cluster.qmgr(
                "set node a1 resources_available.mem=8gb",
                "create budget cpu user=alice amount=9999 formula=ncpus*walltime");
        long waiter = cluster.submit("qa", "select=1:ncpus=1:mem=6gb:host=a1,walltime=20");
        long extended = cluster.submit("qa", "select=1:ncpus=2:host=a2,walltime=30");
        long computes = cluster.submit("qa", "select=1:ncpus=1:host=a2,walltime=30");
        cluster.advance(4);
        Stream.of(waiter, computes)
                .forEach(job -> new JobScriptSimulator(cluster)
                        .beginWait(server.job(job).runId(), Set.of(extended), null));
        cluster.advance(16);
        server.control(StateMachineFixture.ROOT, new AlterJob(null, Map.of("walltime", "99")), extended);
        server.control(StateMachineFixture.ROOT, new AlterJob(null, Map.of("walltime", "99")), computes);
        server.control(StateMachineFixture.ROOT, OperatorSuspension.SUSPEND, waiter);
        // Advance only the server's clock, because a fake mom enforces the original walltime by its own clock.
        server.advance(10);
        server.control(StateMachineFixture.ROOT, OperatorSuspension.RESUME, waiter);
        server.advance(20);
        Stream.of(waiter, extended).forEach(job -> server.endRun(job, FromMom.EndCause.EXITED, 0));
        FromMom.Ended ended = new FromMom.Ended(
                server.job(computes).runId(),
                FromMom.EndCause.EXITED,
                0,
                new ResourceUsage(37, 37_000, 0, 0),
                server.now(),
                null);
        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a2", ended));
        String url = postgres.newDatabase();
        QueryPool queryPool = ScriptedMonth.storeIn(cluster, postgres, url);
        ResourceCatalog catalog = server.view().catalog();
        Budget budget = (Budget) server.view().find(ObjectKind.BUDGET, "cpu").orElseThrow();
        BudgetAccount budgetAccount = new BudgetAccount(budget, new LimitEntity(LimitEntity.Type.USER, "alice"));

        ChargeHistory.Snapshot snapshot =
                new PgChargeHistory(queryPool).snapshot(budget, catalog).await();

        assertThat(snapshot.spent()).containsExactly(Map.entry("alice", 3.0 * 30 + 2 * 20 + 7));
        assertThat(recount(budgetAccount, snapshot, catalog))
                .isEqualTo(snapshot.spent().get("alice"));
        Map<String, Double> seconds =
                Map.of("usage ncpus", 3.0 * 40 + 2 * 50 + 37, "usage mem", 6.0 * 40, "fairshare ncpus", 257.0);
        seconds.forEach((asked, expected) -> {
            String[] words = asked.split(" ", -1);
            ReportTable reportTable = ReportFixtures.report(
                    queryPool,
                    words[0],
                    ReportFixtures.request(
                            "from=1970 resource=" + words[1],
                            StateMachineFixture.ROOT,
                            Role.MANAGER,
                            server.view(),
                            ZoneOffset.UTC,
                            server.now()));
            assertThat(reportTable.rows().stream()
                            .mapToDouble(row ->
                                    Double.parseDouble(row.get("rated_hours").text()))
                            .max()
                            .orElseThrow())
                    .as(asked)
                    .isCloseTo(expected / 3600, within(1e-4));
        });
        assertThat(
                        postgres.query(
                                url,
                                "SELECT ncpus, stranded_cpus, extract(epoch FROM ended_at - started_at)::int FROM usage_history WHERE waiting ORDER BY started_at"))
                .containsExactly("0|3|16", "0|3|20");
    }

    @Test
    void aRecountLeavesOutTheWaitingThatASpentBudgetDidNotCharge(TestPostgres postgres) {
        InProcessCluster cluster = new InProcessCluster();
        cluster.addPartition("a", 2);
        cluster.qmgr(
                "set node a1 resources_available.mem=8gb",
                "create budget cpu user=alice amount=30 formula=ncpus*walltime");
        long waiter = cluster.submit("qa", "select=1:ncpus=1:mem=6gb:host=a1,walltime=5");
        long awaited = cluster.submitOnly(StateMachineFixture.BOB, 99, "select=1:ncpus=1:host=a2", "queue=qa");
        cluster.advance(1);
        new JobScriptSimulator(cluster).beginWait(cluster.server.job(waiter).runId(), Set.of(awaited), null);
        cluster.server.advance(10);
        cluster.server.endRun(waiter, FromMom.EndCause.EXITED, 0);

        QueryPool queryPool = ScriptedMonth.storeIn(cluster, postgres, postgres.newDatabase());
        ClusterState view = cluster.server.view();
        BudgetAccount budgetAccount = purseOfAlice(view);
        assertThat(view.budgets().used(budgetAccount)).isEqualTo(30);
        assertThat(recount(
                        budgetAccount,
                        new PgChargeHistory(queryPool)
                                .snapshot(budgetAccount.budget(), view.catalog())
                                .await(),
                        view.catalog()))
                .isCloseTo(30, within(1e-6));
    }

    /** The test plays the shepherds, and counts by its own clock what each run should cost. */
    @Test
    void allAccountsAgreeOverRunsThatWaitAreSuspendedAndAreFrozen(TestPostgres postgres) {
        long seed = Long.getLong("seed", 1);
        Random random = new Random(seed);
        InProcessCluster cluster = new InProcessCluster();
        cluster.addPartition("a", 2);
        cluster.qmgr(
                "set node a1 resources_available.mem=8gb",
                "create budget cpu user=alice amount=9999999 formula=ncpus*walltime");
        long expected = 0;
        for (int run = 0; run < 25; run++) {
            PlayedRun played = new PlayedRun(cluster, random);
            for (int episode = 0; episode < 5; episode++) {
                played.playEpisode();
            }
            expected += played.end();
        }

        String url = postgres.newDatabase();
        QueryPool queryPool = ScriptedMonth.storeIn(cluster, postgres, url);
        ClusterState view = cluster.server.view();
        BudgetAccount budgetAccount = purseOfAlice(view);
        ReportRequest reportRequest = ReportFixtures.request(
                "from=1970", StateMachineFixture.ALICE, Role.MANAGER, view, ZoneOffset.UTC, cluster.server.now());
        double reportedHours = ReportFixtures.report(queryPool, "usage", reportRequest).rows().stream()
                .filter(row -> row.get("user").text().equals("alice"))
                .mapToDouble(row -> Double.parseDouble(row.get("hours").text()))
                .sum();
        String viewed = postgres.query(url, """
                SELECT sum((ncpus + stranded_cpus) * extract(epoch FROM coalesce(ended_at, now()) - started_at))::float8
                FROM usage_history WHERE username = 'alice'""").get(0);
        double cost = (double) expected;
        assertThat(Map.of(
                        "budget", view.budgets().used(budgetAccount),
                        "recount",
                                recount(
                                        budgetAccount,
                                        new PgChargeHistory(queryPool)
                                                .snapshot(budgetAccount.budget(), view.catalog())
                                                .await(),
                                        view.catalog()),
                        "fairshare", cluster.fairshareUsage("sa", "alice"),
                        "report", reportedHours * 3600,
                        "usage_history", Double.parseDouble(viewed)))
                .allSatisfy((account, amount) ->
                        assertThat(amount).as("%s, with seed %d", account, seed).isCloseTo(cost, within(0.5)));
    }

    /** A run of one CPU whose memory strands two more, so that it costs three for each second of running or of waiting. */
    private static final class PlayedRun {
        private static final long CPUS_CHARGED = 3;

        private final InProcessCluster cluster;
        private final Random random;
        private final long job;
        private long ran;
        private long waited;
        private long computedInWaits;
        private long frozen;

        PlayedRun(InProcessCluster cluster, Random random) {
            this.cluster = cluster;
            this.random = random;
            job = cluster.submit("qa", "select=1:ncpus=1:mem=6gb:host=a1,walltime=9999");
        }

        void playEpisode() {
            ran += someSeconds();
            switch (random.nextInt(5)) {
                case 0 -> {
                    frozen += someSeconds();
                    report();
                }
                case 1 -> suspend(false);
                case 2 -> {
                    frozen += someSeconds();
                    suspend(true);
                }
                default -> awaitOther();
            }
            cluster.runUntilIdle();
            assertThat(cluster.server.state(job)).isEqualTo('R');
            assertThat(cluster.server.job(job).activeRun().orElseThrow().secondsRun(cluster.server.now()))
                    .as("the walltime that qstat shows")
                    .isEqualTo(ran);
        }

        /** Gives its cost. */
        long end() {
            frozen += random.nextBoolean() ? someSeconds() : 0;
            FromMom.Ended ended = new FromMom.Ended(
                    runId(), FromMom.EndCause.EXITED, 0, usage(), cluster.server.now(), null, true, frozen);
            someSeconds();
            cluster.host("a1").link().sendToServer(ended);
            cluster.runUntilIdle();
            return CPUS_CHARGED * (ran + waited + computedInWaits);
        }

        private void suspend(boolean isFrozen) {
            cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.SUSPEND, job);
            long seconds = someSeconds();
            frozen += isFrozen ? seconds : 0;
            report();
            cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.RESUME, job);
        }

        private void awaitOther() {
            long other = cluster.submitOnly(
                    StateMachineFixture.BOB, Integer.MAX_VALUE, "select=1:ncpus=1:host=a2", "queue=qa");
            cluster.runUntilIdle();
            boolean wasFrozen = random.nextInt(3) == 0;
            frozen += wasFrozen ? someSeconds() : 0;
            new JobScriptSimulator(cluster).beginWait(runId(), Set.of(other), null);
            long seconds = someSeconds();
            waited += seconds;
            computedInWaits += wasFrozen ? 0 : random.nextLong(seconds);
            report();
            cluster.server.endRun(other, FromMom.EndCause.EXITED, 0);
        }

        private long someSeconds() {
            long seconds = 1L + random.nextInt(9);
            cluster.server.advance(seconds);
            return seconds;
        }

        private void report() {
            cluster.host("a1")
                    .link()
                    .sendToServer(
                            new FromMom.Progress(List.of(new FromMom.UsageSample(runId(), 1, "/", usage(), frozen))));
            cluster.runUntilIdle();
        }

        private RunId runId() {
            return cluster.server.job(job).runId();
        }

        private ResourceUsage usage() {
            return new ResourceUsage(ran, 1000 * (ran + computedInWaits), 0, 0);
        }
    }

    private static BudgetAccount purseOfAlice(ClusterState view) {
        return new BudgetAccount(
                (Budget) view.find(ObjectKind.BUDGET, "cpu").orElseThrow(),
                new LimitEntity(LimitEntity.Type.USER, "alice"));
    }

    private static double recount(
            BudgetAccount budgetAccount, ChargeHistory.Snapshot snapshot, ResourceCatalog catalog) {
        String user = budgetAccount.limitEntity().name();
        return Stream.concat(snapshot.runs().stream(), snapshot.reserved().stream())
                        .filter(usageGroup -> usageGroup.entity().equals(user))
                        .mapToDouble(usageGroup -> (double) usageGroup.count()
                                * budgetAccount.cost(
                                        catalog, usageGroup.requested(), usageGroup.charge(), usageGroup.seconds()))
                        .sum()
                + snapshot.waits().stream()
                        .filter(usageGroup -> usageGroup.entity().equals(user))
                        .mapToDouble(usageGroup -> (double) usageGroup.count()
                                * budgetAccount.costOfWait(
                                        catalog, usageGroup.requested(), usageGroup.charge(), usageGroup.seconds()))
                        .sum();
    }
}
