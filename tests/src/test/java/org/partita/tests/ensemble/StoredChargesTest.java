package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Kind;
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
                Map.of("usage ncpus", 3.0 * 40 + 2 * 50 + 4, "usage mem", 6.0 * 40, "fairshare ncpus", 224.0);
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
