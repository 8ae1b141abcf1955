package org.partita.tests.ensemble;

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
import org.partita.core.cluster.Kind;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.limit.Holder;
import org.partita.core.report.Report;
import org.partita.core.resource.Catalog;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;
import org.partita.server.budget.ChargeHistory;
import org.partita.server.machine.job.Alter;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.job.Suspension;
import org.partita.server.postgres.Database;
import org.partita.server.report.Inquiry;
import org.partita.server.store.PgStore;
import org.partita.server.store.Queries;
import org.partita.server.store.StoredCharges;
import org.partita.tests.fixture.Inquiries;
import org.partita.tests.fixture.Postgres;
import org.partita.tests.fixture.Shared;

/** What an ensemble has committed, replayed into a real database and recounted there. */
@ExtendWith(Shared.class)
class StoredChargesTest {
    @Test
    void historyGivesWhatWasChargedAsItHappened(Postgres postgres) {
        Ensemble cluster = new Ensemble();
        cluster.partition("a", 3);
        cluster.qmgr(
                "set node a1 charge_rate=2.5 Priority=9",
                "set queue qa max_run=[u:alice=1]",
                "create budget cpu user=PBS_GENERIC amount=99999 formula=(ncpus+mem/1048576)*walltime");
        Reserving reserving = new Reserving(cluster);
        String id = reserving.confirmed("start=30 duration=20 select=2:ncpus=2");
        cluster.post(TestServer.ALICE, 5, "ncpus=2,walltime=9", "queue=" + id);
        cluster.post(TestServer.ALICE, 7, "select=1:ncpus=1,place=excl,walltime=9", "queue=qa");
        cluster.post(TestServer.ALICE, 9, "ncpus=0,walltime=10", "queue=qa");
        cluster.post(TestServer.BOB, 8, "ncpus=3,mem=1gb,walltime=9", "queue=qa");
        cluster.pass(40);
        reserving.alter(id, "select=1:ncpus=2");
        cluster.pass(20);
        cluster.qmgr("set node a1 resources_available.mem=8gb");
        long waiter = cluster.post(TestServer.BOB, 99, "select=1:ncpus=1:mem=3gb:host=a1,walltime=9", "queue=qa");
        long awaited = cluster.post(TestServer.BOB, 20, "ncpus=1,walltime=30", "queue=qa");
        cluster.settle();
        new Scripts(cluster).await(cluster.server.job(waiter).runId(), Set.of(awaited), null);
        cluster.pass(20);
        cluster.server.end(waiter, FromMom.Cause.EXITED, 0);
        cluster.submit("qa", "walltime=99");
        cluster.submit("qa", "walltime=99");
        cluster.pass(1);

        String url = postgres.newDatabase();
        Queries queries = ScriptedMonth.storeIn(cluster, postgres, url);
        // As release 0.1.0 left a run.
        postgres.query(url, "UPDATE runs SET charge = NULL WHERE username = 'bob' RETURNING job_id");
        ClusterState view = cluster.server.view();
        Budget budget = (Budget) view.find(Kind.BUDGET, "cpu").orElseThrow();
        ChargeHistory.Snapshot snapshot =
                new StoredCharges(queries).of(budget, view.catalog()).await();

        assertThat(snapshot.spent()).containsOnlyKeys("alice", "bob");
        assertThat(snapshot.waits()).extracting(ChargeHistory.Used::seconds).containsExactly(20.0);
        snapshot.spent().forEach((user, spent) -> {
            Purse purse = new Purse(budget, new Holder(Holder.Type.USER, user));
            assertThat(recount(purse, snapshot, view.catalog())).isPositive().isCloseTo(spent, within(1e-6));
        });
        assertThat(postgres.query(
                        url, "SELECT ncpus FROM run_history WHERE username = 'alice' AND queue = 'qa' ORDER BY job"))
                .containsExactly("4", "1");
        assertThat(new PgStore(postgres.vertx(), Database.at(url).connector(), "month", new SimpleMeterRegistry())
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
    void reportsAndRecountsAgreeWithTheBudgetAboutWaitsAndRunsOfAnEarlierPeriod(Postgres postgres) {
        Ensemble cluster = new Ensemble();
        TestServer server = cluster.server;
        server.advance(LocalDate.of(1970, 2, 1).atStartOfDay(ZoneOffset.UTC).toEpochSecond() - 10 - server.now());
        cluster.partition("a", 2);
        cluster.qmgr(
                "set node a1 resources_available.mem=8gb",
                "create budget cpu user=alice amount=9999 formula=ncpus*walltime");
        long waiter = cluster.submit("qa", "select=1:ncpus=1:mem=6gb:host=a1,walltime=20");
        long extended = cluster.submit("qa", "select=1:ncpus=2:host=a2,walltime=30");
        long computes = cluster.submit("qa", "select=1:ncpus=1:host=a2,walltime=30");
        cluster.pass(4);
        Stream.of(waiter, computes)
                .forEach(job -> new Scripts(cluster).await(server.job(job).runId(), Set.of(extended), null));
        cluster.pass(16);
        server.control(TestServer.ROOT, new Alter(null, Map.of("walltime", "99")), extended);
        server.control(TestServer.ROOT, new Alter(null, Map.of("walltime", "99")), computes);
        server.control(TestServer.ROOT, Suspension.BEGIN, waiter);
        // A fake mom keeps to the first walltime, by a clock of its own.
        server.advance(10);
        server.control(TestServer.ROOT, Suspension.END, waiter);
        server.advance(20);
        Stream.of(waiter, extended).forEach(job -> server.end(job, FromMom.Cause.EXITED, 0));
        FromMom.Ended ended = new FromMom.Ended(
                server.job(computes).runId(), FromMom.Cause.EXITED, 0, new Usage(37, 37_000, 0, 0), server.now(), null);
        server.run(step -> Endings.reported(step, "a2", ended));
        String url = postgres.newDatabase();
        Queries queries = ScriptedMonth.storeIn(cluster, postgres, url);
        Catalog catalog = server.view().catalog();
        Budget budget = (Budget) server.view().find(Kind.BUDGET, "cpu").orElseThrow();
        Purse purse = new Purse(budget, new Holder(Holder.Type.USER, "alice"));

        ChargeHistory.Snapshot snapshot =
                new StoredCharges(queries).of(budget, catalog).await();

        assertThat(snapshot.spent()).containsExactly(Map.entry("alice", 3.0 * 30 + 2 * 20 + 7));
        assertThat(recount(purse, snapshot, catalog)).isEqualTo(snapshot.spent().get("alice"));
        Map<String, Double> seconds =
                Map.of("usage ncpus", 3.0 * 40 + 2 * 50 + 37, "usage mem", 6.0 * 40, "fairshare ncpus", 257.0);
        seconds.forEach((asked, expected) -> {
            String[] words = asked.split(" ", -1);
            Report report = Inquiries.report(
                    queries,
                    words[0],
                    Inquiries.of(
                            "from=1970 resource=" + words[1],
                            TestServer.ROOT,
                            Role.MANAGER,
                            server.view(),
                            ZoneOffset.UTC,
                            server.now()));
            assertThat(report.rows().stream()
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
    void aRecountLeavesOutTheWaitingThatASpentBudgetDidNotCharge(Postgres postgres) {
        Ensemble cluster = new Ensemble();
        cluster.partition("a", 2);
        cluster.qmgr(
                "set node a1 resources_available.mem=8gb",
                "create budget cpu user=alice amount=30 formula=ncpus*walltime");
        long waiter = cluster.submit("qa", "select=1:ncpus=1:mem=6gb:host=a1,walltime=5");
        long awaited = cluster.post(TestServer.BOB, 99, "select=1:ncpus=1:host=a2", "queue=qa");
        cluster.pass(1);
        new Scripts(cluster).await(cluster.server.job(waiter).runId(), Set.of(awaited), null);
        cluster.server.advance(10);
        cluster.server.end(waiter, FromMom.Cause.EXITED, 0);

        Queries queries = ScriptedMonth.storeIn(cluster, postgres, postgres.newDatabase());
        ClusterState view = cluster.server.view();
        Purse purse = purseOfAlice(view);
        assertThat(view.budgets().used(purse)).isEqualTo(30);
        assertThat(recount(
                        purse,
                        new StoredCharges(queries)
                                .of(purse.budget(), view.catalog())
                                .await(),
                        view.catalog()))
                .isCloseTo(30, within(1e-6));
    }

    /** The test plays the shepherds, and counts by its own clock what each run should cost. */
    @Test
    void allAccountsAgreeOverRunsThatWaitAreSuspendedAndAreFrozen(Postgres postgres) {
        long seed = Long.getLong("seed", 1);
        Random random = new Random(seed);
        Ensemble cluster = new Ensemble();
        cluster.partition("a", 2);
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
        Queries queries = ScriptedMonth.storeIn(cluster, postgres, url);
        ClusterState view = cluster.server.view();
        Purse purse = purseOfAlice(view);
        Inquiry inquiry =
                Inquiries.of("from=1970", TestServer.ALICE, Role.MANAGER, view, ZoneOffset.UTC, cluster.server.now());
        double reportedHours = Inquiries.report(queries, "usage", inquiry).rows().stream()
                .filter(row -> row.get("user").text().equals("alice"))
                .mapToDouble(row -> Double.parseDouble(row.get("hours").text()))
                .sum();
        String viewed = postgres.query(url, """
                SELECT sum((ncpus + stranded_cpus) * extract(epoch FROM coalesce(ended_at, now()) - started_at))::float8
                FROM usage_history WHERE username = 'alice'""").get(0);
        double cost = (double) expected;
        assertThat(Map.of(
                        "budget", view.budgets().used(purse),
                        "recount",
                                recount(
                                        purse,
                                        new StoredCharges(queries)
                                                .of(purse.budget(), view.catalog())
                                                .await(),
                                        view.catalog()),
                        "fairshare", cluster.usage("sa", "alice"),
                        "report", reportedHours * 3600,
                        "usage_history", Double.parseDouble(viewed)))
                .allSatisfy((account, amount) ->
                        assertThat(amount).as("%s, with seed %d", account, seed).isCloseTo(cost, within(0.5)));
    }

    /** A run of one CPU whose memory strands two more, so that it costs three for each second of running or of waiting. */
    private static final class PlayedRun {
        private static final long CPUS_CHARGED = 3;

        private final Ensemble cluster;
        private final Random random;
        private final long job;
        private long ran;
        private long waited;
        private long computedInWaits;
        private long frozen;

        PlayedRun(Ensemble cluster, Random random) {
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
            cluster.settle();
            assertThat(cluster.server.state(job)).isEqualTo('R');
            assertThat(cluster.server.job(job).activeRun().orElseThrow().secondsRun(cluster.server.now()))
                    .as("the walltime that qstat shows")
                    .isEqualTo(ran);
        }

        /** Gives its cost. */
        long end() {
            frozen += random.nextBoolean() ? someSeconds() : 0;
            FromMom.Ended ended = new FromMom.Ended(
                    runId(), FromMom.Cause.EXITED, 0, usage(), cluster.server.now(), null, true, frozen);
            someSeconds();
            cluster.host("a1").wire().sendUp(ended);
            cluster.settle();
            return CPUS_CHARGED * (ran + waited + computedInWaits);
        }

        private void suspend(boolean isFrozen) {
            cluster.server.control(TestServer.ROOT, Suspension.BEGIN, job);
            long seconds = someSeconds();
            frozen += isFrozen ? seconds : 0;
            report();
            cluster.server.control(TestServer.ROOT, Suspension.END, job);
        }

        private void awaitOther() {
            long other = cluster.post(TestServer.BOB, Integer.MAX_VALUE, "select=1:ncpus=1:host=a2", "queue=qa");
            cluster.settle();
            boolean wasFrozen = random.nextInt(3) == 0;
            frozen += wasFrozen ? someSeconds() : 0;
            new Scripts(cluster).await(runId(), Set.of(other), null);
            long seconds = someSeconds();
            waited += seconds;
            computedInWaits += wasFrozen ? 0 : random.nextLong(seconds);
            report();
            cluster.server.end(other, FromMom.Cause.EXITED, 0);
        }

        private long someSeconds() {
            long seconds = 1L + random.nextInt(9);
            cluster.server.advance(seconds);
            return seconds;
        }

        private void report() {
            cluster.host("a1")
                    .wire()
                    .sendUp(new FromMom.Progress(List.of(new FromMom.Sample(runId(), 1, "/", usage(), frozen))));
            cluster.settle();
        }

        private RunId runId() {
            return cluster.server.job(job).runId();
        }

        private Usage usage() {
            return new Usage(ran, 1000 * (ran + computedInWaits), 0, 0);
        }
    }

    private static Purse purseOfAlice(ClusterState view) {
        return new Purse((Budget) view.find(Kind.BUDGET, "cpu").orElseThrow(), new Holder(Holder.Type.USER, "alice"));
    }

    private static double recount(Purse purse, ChargeHistory.Snapshot snapshot, Catalog catalog) {
        String user = purse.holder().name();
        return Stream.concat(snapshot.runs().stream(), snapshot.reserved().stream())
                        .filter(used -> used.holder().equals(user))
                        .mapToDouble(used -> (double) used.count()
                                * purse.cost(catalog, used.asked(), used.charge(), used.seconds()))
                        .sum()
                + snapshot.waits().stream()
                        .filter(used -> used.holder().equals(user))
                        .mapToDouble(used -> (double) used.count()
                                * purse.costOfWait(catalog, used.asked(), used.charge(), used.seconds()))
                        .sum();
    }
}
