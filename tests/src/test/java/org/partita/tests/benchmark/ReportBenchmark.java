package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.attribute.Role;
import org.partita.core.json.Json;
import org.partita.core.report.ReportTable;
import org.partita.core.state.ClusterState;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.report.ReportRequest;
import org.partita.server.accounting.report.SwfExporter;
import org.partita.server.store.QueryPool;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.ReportFixtures;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;

/** Times a year's reports over 1,000,000 runs of 200 users on 1,000 nodes, from the query to the JSON. */
@ExtendWith(SharedFixtures.class)
class ReportBenchmark {
    private static final ZoneId ZONE = ZoneId.of("Europe/Paris");
    private static final long YEAR = LocalDate.of(2026, 1, 1).atStartOfDay(ZONE).toEpochSecond();

    /** Generates the runs. Their durations are log-uniform from a minute to two days. */
    private static final String FILL = """
            SELECT setseed(0.5);
            CREATE TEMPORARY TABLE made AS
            SELECT id, %d + id * 31 AS started, (60 * 2880 ^ random())::int8 AS seconds, (2 ^ floor(random() * 6))::int8 AS ncpus,
                floor(200 * random() ^ 2)::int AS who, floor(random() * 1000)::int AS node
            FROM generate_series(1::int8, 1000000) id;
            INSERT INTO runs
            SELECT id, NULL, started - id %% 999, started - id %% 999, started, started + seconds, id %% 999, seconds, 2 * seconds, ncpus,
                900 * seconds * ncpus, 1e9, 2e9, 4e9, 1, 0, 'finished', 'user' || who, 'group' || who %% 20, 'project' || who %% 50, NULL,
                'queue' || node %% 8, 'part' || node %% 4, 'default', 'job' || id, 'finished', '(node' || node || ':ncpus=' || ncpus || ')',
                jsonb_build_object('ncpus', ncpus, 'mem', 4e9, 'nodect', 1, 'place', 'free', 'select', '1:ncpus=' || ncpus, 'walltime', 2 * seconds)
            FROM made;
            INSERT INTO stretches
            SELECT id, started, 0, started, started + seconds, ncpus, least(node, 100) / 100, 1, CASE WHEN id %% 50 = 0 THEN 'part9' END,
                'user' || who, 'group' || who %% 20, 'project' || who %% 50, NULL, 'queue' || node %% 8, 'part' || node %% 4, 'default',
                'node' || node, jsonb_build_object('ncpus', ncpus, 'mem', 4e9)
            FROM made;
            INSERT INTO node_spans (node, started_at, ended_at, partition, state, ncpus, ngpus, mem_bytes)
            SELECT 'node' || node, to_timestamp(%<d + week * 604800 + node), to_timestamp(%<d + (week + 1) * 604800 + node), 'part' || node %% 4,
                CASE WHEN (week + node) %% 20 = 0 THEN 'down' ELSE 'up' END, 32, 0, 1e11
            FROM generate_series(0, 999) node, generate_series(-1::int8, 53) week;
            INSERT INTO held_time
            SELECT at, 'part' || part, 'held', at / 9000, 'user1', 'group' || at / 9000 %% 20, 'project1', at, at + 900, 9000
            FROM generate_series(%<d::int8, %<d + 365 * 86400, 900) at, generate_series(0, 3) part""".formatted(YEAR);

    @Test
    void aYearOfAMillionRuns(TestPostgres postgres) {
        String url = postgres.newDatabase();
        PostgresDatabase database = PostgresDatabase.at(url);
        database.migrate();
        postgres.query(url, FILL);
        postgres.query(url, "VACUUM ANALYZE");
        QueryPool queryPool = new QueryPool(postgres.vertx(), database.connector()).newReportPool();
        ClusterState state = new StateMachineFixture().view();
        Function<String, ReportRequest> year = words -> ReportFixtures.request(
                "from=2026 to=2026 " + words, StateMachineFixture.ROOT, Role.MANAGER, state, ZONE, 2 * YEAR);

        for (String asked : List.of(
                "usage by=user",
                "usage by=user per=month",
                "usage by=group per=day",
                "usage by=user per=day",
                "usage by=project per=month resource=mem",
                "machine per=month",
                "machine by=partition per=day",
                "nodes per=month",
                "jobs by=user per=month",
                "fairshare per=month")) {
            List<String> words = List.of(asked.split(" ", 2));
            time(asked, 5, () -> {
                ReportTable reportTable = ReportFixtures.report(queryPool, words.get(0), year.apply(words.get(1)));
                assertThat(Json.bytes(reportTable)).isNotEmpty();
                return reportTable.rows().size();
            });
        }
        time("jobs as SWF", 1, () -> {
            AtomicLong lines = new AtomicLong();
            new SwfExporter(
                            queryPool,
                            year.apply(""),
                            page -> Future.succeededFuture(
                                            lines.addAndGet(page.lines().count()))
                                    .mapEmpty())
                    .write()
                    .await();
            return lines.intValue();
        });
    }

    private static void time(String what, int rounds, IntSupplier rows) {
        long[] nanos = new long[rounds];
        int count = 0;
        for (int i = 0; i < rounds; i++) {
            long began = System.nanoTime();
            count = rows.getAsInt();
            nanos[i] = System.nanoTime() - began;
        }
        assertThat(count).isPositive();
        Arrays.sort(nanos);
        System.out.printf(
                "%-42s %7d rows, median %.2f s, best %.2f s%n", what, count, nanos[rounds / 2] / 1e9, nanos[0] / 1e9);
    }
}
