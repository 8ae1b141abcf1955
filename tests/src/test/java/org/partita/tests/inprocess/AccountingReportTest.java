package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.vertx.core.Future;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.job.JobIds;
import org.partita.core.report.ReportCell;
import org.partita.core.report.ReportTable;
import org.partita.sched.swf.SwfParser;
import org.partita.sched.swf.WorkloadTrace;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.AccountingLogWriter;
import org.partita.server.accounting.PendingAccountingLines;
import org.partita.server.accounting.report.ReportRequest;
import org.partita.server.accounting.report.SwfExporter;
import org.partita.server.job.store.JobHistory;
import org.partita.server.store.QueryPool;
import org.partita.tests.fixture.ReportFixtures;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;
import org.partita.tests.simulation.ScriptedMonth;

/**
 * Checks reports from a real database against totals that are counted minute by minute from the scripted month's own
 * notes.
 */
@ExtendWith(SharedFixtures.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccountingReportTest {
    private static final long FIRST = ScriptedMonth.at(LocalDate.of(2026, 3, 1), 0);
    private static final long AFTER = ScriptedMonth.at(LocalDate.of(2026, 4, 1), 0);
    private static final String MARCH = "from=2026-03-01 to=2026-03-31 ";
    private static final Map<String, Function<ScriptedMonth.ScriptedJob, String>> KEYS = Map.of(
            "user", scriptedJob -> scriptedJob.owner().user(),
            "group", scriptedJob -> scriptedJob.owner().groups().get(0),
            "project", ScriptedMonth.ScriptedJob::project,
            "queue", scriptedJob -> "q" + scriptedJob.partition(),
            "partition", ScriptedMonth.ScriptedJob::partition);

    private final ScriptedMonth month = new ScriptedMonth();
    private final TestPostgres postgres;
    private final String url;
    private final QueryPool queryPool;

    AccountingReportTest(TestPostgres postgres) {
        this.postgres = postgres;
        url = postgres.newDatabase();
        queryPool = month.storeIn(postgres, url);
    }

    @ParameterizedTest
    @CsvSource({"user,day", "group,week", "project,month", "queue,day", "partition,week"})
    void usageEqualsTheMinutesCounted(String by, String per) {
        ReportTable reportTable = report("usage", MARCH + "by=" + by + " per=" + per);
        Map<String, Double> machine = new HashMap<>();
        for (long time = FIRST; time < AFTER; time += 60) {
            long at = time;
            machine.merge(
                    ScriptedMonth.periodOf(time, per),
                    month.installed.stream().filter(node -> node.covers(at)).count() * ScriptedMonth.CPUS / 60.0,
                    Double::sum);
        }
        BiFunction<ScriptedMonth.ChunkUse, Long, String> key = (chunkUse, time) ->
                ScriptedMonth.periodOf(time, per) + " " + KEYS.get(by).apply(chunkUse.scriptedJob());
        Map<String, ToDoubleFunction<ScriptedMonth.ChunkUse>> weights = Map.of(
                "hours", chunkUse -> 1,
                "charged_hours", chunkUse -> rate(chunkUse) > 0 ? 1 : 0,
                "free_hours", chunkUse -> rate(chunkUse) > 0 ? 0 : 1,
                "rated_hours", AccountingReportTest::rate,
                "borrowed_hours", chunkUse -> chunkUse.isBorrowed() ? 1 : 0);

        weights.forEach((name, weight) ->
                assertSame(ReportFixtures.column(reportTable, name, "period", by), count(FIRST, AFTER, key, weight)));
        Map<String, Double> shares = count(FIRST, AFTER, key, chunkUse -> 1);
        shares.replaceAll((row, hours) -> 100 * hours / machine.get(row.split(" ", -1)[0]));
        assertSame(ReportFixtures.column(reportTable, "share", "period", by), shares);
    }

    @Test
    void aJobThatStillRunsCountsUntilNow() {
        assertThat(month.cluster.server.view().activeJobs()).hasSize(1);
        Map<String, Double> expected = count(
                AFTER,
                month.now(),
                (chunkUse, time) -> chunkUse.scriptedJob().owner().user(),
                chunkUse -> 1);

        assertSame(ReportFixtures.column(report("usage", ""), "hours", "user"), expected);
        assertSame(
                ReportFixtures.column(report("usage", "resource=MEM from=2026-04 to=2027"), "hours", "user"), expected);
    }

    @Test
    void theClockChangeFallsWithinARun() {
        long change = Instant.parse("2026-03-29T01:00:00Z").getEpochSecond();
        assertThat(month.chunkUses)
                .anyMatch(chunkUse -> chunkUse.interval().covers(change - 1)
                        && chunkUse.interval().covers(change));
        ReportTable day = report("usage", "from=2026-03-29 to=2026-03-29");
        assertThat(day.to() - day.from()).isEqualTo(23 * 3600);
    }

    @Test
    void eachFinishedJobIsListedOnceWithAllItsWaits() {
        ReportTable reportTable = report("jobs", MARCH);
        Map<String, ToDoubleFunction<ScriptedMonth.FinishedJob>> columns = Map.of(
                "waited",
                ScriptedMonth.FinishedJob::waited,
                "walltime",
                ScriptedMonth.FinishedJob::ran,
                "ncpus",
                ScriptedMonth.FinishedJob::cpus,
                "walltime_requested",
                job -> 48 * 3600);

        columns.forEach((name, value) -> assertSame(
                ReportFixtures.column(reportTable, name, "job"),
                inMarch()
                        .collect(Collectors.toMap(
                                job -> JobIds.format(job.scriptedJob().id(), "srv"), value::applyAsDouble))));
    }

    @Test
    void jobsAddUpByAKey() {
        ReportTable reportTable = report("jobs", MARCH + "by=group per=week");
        Function<ScriptedMonth.FinishedJob, String> key = job -> ScriptedMonth.periodOf(job.at(), "week") + " "
                + KEYS.get("group").apply(job.scriptedJob());

        assertSame(
                ReportFixtures.column(reportTable, "jobs", "period", "group"),
                inMarch().collect(Collectors.groupingBy(key, Collectors.summingDouble(job -> 1))));
        assertSame(
                ReportFixtures.column(reportTable, "hours", "period", "group"),
                inMarch()
                        .collect(Collectors.groupingBy(
                                key, Collectors.summingDouble(job -> job.cpus() * job.ran() / 3600.0))));
        assertSame(
                ReportFixtures.column(reportTable, "walltime_used", "period", "group"),
                inMarch()
                        .collect(Collectors.groupingBy(key, Collectors.averagingDouble(job -> job.ran() / 36.0 / 48))));
        assertSame(
                ReportFixtures.column(reportTable, "mean_wait", "period", "group"),
                inMarch()
                        .collect(Collectors.groupingBy(
                                key,
                                Collectors.collectingAndThen(
                                        Collectors.averagingDouble(ScriptedMonth.FinishedJob::waited),
                                        mean -> (double) Math.round(mean)))));
    }

    @Test
    void theSimulatorReadsTheTrace() throws IOException {
        StringBuilder text = new StringBuilder();
        new SwfExporter(
                        queryPool,
                        month.reportRequest(StateMachineFixture.ROOT, MARCH),
                        page -> Future.succeededFuture(text.append(page)).mapEmpty())
                .write()
                .await();
        WorkloadTrace trace = SwfParser.parse(new StringReader(text.toString()));

        assertThat(trace.zone()).isEqualTo(ScriptedMonth.ZONE);
        assertThat(trace.entries()).map(WorkloadTrace.Entry::submitted).isSorted();
        assertThat(trace.entries().stream()
                        .map(job -> List.of(trace.origin() + job.submitted(), job.runSeconds(), job.processors())))
                .containsExactlyInAnyOrderElementsOf(inMarch()
                        .map(job -> List.of(job.scriptedJob().submitted(), job.ran(), (long) job.cpus()))
                        .toList());
    }

    @Test
    void fairshareSetsTheRatedHoursAgainstTheTree() {
        month.cluster.qmgr(
                "set sched sa fairshare_entity=egroup:euser",
                "set sched sa resource_group=\"physics 10 root 60,physics:alice 11 physics 2,physics:bob 12 physics 1,biology:carol 20 root 30\"");
        ReportTable reportTable = report("fairshare", MARCH + "scheduler=sa");
        Map<String, Double> hours = count(
                FIRST,
                AFTER,
                (chunkUse, time) -> KEYS.get("group").apply(chunkUse.scriptedJob()) + ":"
                        + chunkUse.scriptedJob().owner().user(),
                chunkUse -> chunkUse.scriptedJob().partition().equals("a") ? rate(chunkUse) : 0);
        double all = hours.values().stream().mapToDouble(each -> each).sum();
        hours.put("physics", hours.get("physics:alice") + hours.get("physics:bob"));
        // The fairshare tree still has the users who were charged before fairshare_entity changed.
        Stream.of("unknown", "alice", "bob", "carol").forEach(idle -> hours.put(idle, 0.0));

        assertSame(ReportFixtures.column(reportTable, "rated_hours", "entity"), hours);
        hours.replaceAll((entity, own) -> 100 * own / all);
        assertSame(ReportFixtures.column(reportTable, "delivered", "entity"), hours);
        assertThat(ReportFixtures.column(reportTable, "target", "entity"))
                .containsAllEntriesOf(Map.of(
                        "physics",
                        60.0,
                        "physics:alice",
                        40.0,
                        "physics:bob",
                        20.0,
                        "biology:carol",
                        30.0,
                        "unknown",
                        10.0));
    }

    @Test
    void usersWhoMayNotSeeOthersJobsGetOnlyTheirOwn() {
        month.cluster.qmgr("set server default query_other_jobs=false");
        ReportRequest bobs = month.reportRequest(StateMachineFixture.BOB, MARCH + "by=user");

        assertThat(ReportFixtures.column(ReportFixtures.report(queryPool, "usage", bobs), "hours", "user"))
                .containsOnlyKeys("bob");
        assertThat(ReportFixtures.column(ReportFixtures.report(queryPool, "jobs", bobs), "hours", "user"))
                .containsOnlyKeys("bob");
        for (String kind : List.of("usage", "jobs")) {
            assertThat(ReportFixtures.report(
                                    queryPool, kind, month.reportRequest(StateMachineFixture.BOB, MARCH + "by=group"))
                            .rows())
                    .as("a part of a group's total says whose part it is")
                    .isNotEmpty()
                    .allSatisfy(row ->
                            assertThat(row).containsKey("group").containsEntry("user", new ReportCell.Label("bob")));
        }
        assertThatThrownBy(() -> ReportFixtures.report(queryPool, "fairshare", bobs))
                .hasMessageContaining("query_other_jobs");
    }

    @Test
    void theViewsOutliveJobHistory() {
        new JobHistory(queryPool)
                .purge(
                        month.cluster.server.view().server(),
                        month.now() + Duration.ofDays(999).toSeconds(),
                        Set.of())
                .await();

        assertThat(postgres.query(url, "SELECT count(*) FROM jobs WHERE finished_at IS NOT NULL AND root_id IS NULL"))
                .containsExactly("0");
        assertThat(postgres.query(url, "SELECT ending, count(*) FROM run_history GROUP BY 1 ORDER BY 1"))
                .containsExactly("finished|" + month.finished.size(), "requeued|" + month.requeues);
        assertThat(postgres.query(url, "SELECT job FROM run_history WHERE ending = 'finished'"))
                .containsExactlyInAnyOrderElementsOf(month.finished.stream()
                        .map(job -> JobIds.formatShort(job.scriptedJob().id()))
                        .toList());
        assertThat(postgres.query(url, "SELECT DISTINCT suspended_seconds FROM run_history"))
                .containsExactlyInAnyOrder("0", "7200");
        assertThat(postgres.query(url, "SELECT count(*), count(*) - count(ended_at) FROM usage_history"))
                .containsExactly(month.chunkUses.size() + "|1");
    }

    /**
     * Each attempt is interrupted at a different point: before its write, in the middle of a line, or after the write.
     */
    @Test
    void theLogHasEachLineOnceWhereverItsWriterDies(@TempDir Path directory) throws IOException {
        PendingAccountingLines pending = new PendingAccountingLines(queryPool);
        List<PendingAccountingLines.Lines> commits =
                pending.oldest(10_000, 1 << 30).await();
        List<String> lines =
                commits.stream().flatMap(each -> each.text().lines()).toList();
        postgres.query(url, "CREATE TABLE kept AS TABLE pending_lines");
        catchUp(pending, directory.resolve("whole"));
        Map<String, String> whole = files(directory.resolve("whole"));
        String first = whole.get("20260228");

        assertThat(whole.values().stream().flatMap(String::lines).map(line -> line.split(";", 2)[1]))
                .containsExactlyElementsOf(lines);
        assertThat(first).startsWith("02/28/2026 20:00:00;Q;0");
        assertThat(lines).filteredOn(line -> line.startsWith("R;")).hasSize(month.requeues);
        assertThat(lines)
                .filteredOn(line -> line.matches("E;[^;]*\\d]?\\.srv;.*"))
                .hasSize(month.finished.size());
        for (int written : List.of(0, 100, first.length())) {
            Path again = Files.createDirectory(directory.resolve("again" + written));
            String earlier = "a line from before\n";
            Files.writeString(again.resolve("20260228"), earlier + first.substring(0, written));
            postgres.query(url, "INSERT INTO pending_lines OVERRIDING SYSTEM VALUE TABLE kept");
            pending.recordPosition(commits.get(0), earlier.length()).await();
            catchUp(pending, again);
            whole.put("20260228", earlier + first);
            assertThat(files(again)).isEqualTo(whole);
        }
    }

    private void catchUp(PendingAccountingLines pending, Path directory) {
        new AccountingLogWriter(postgres.vertx(), pending, directory, ScriptedMonth.ZONE)
                .writePending()
                .await();
    }

    private static Map<String, String> files(Path directory) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(directory)) {
            for (Path file : all) {
                files.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return files;
    }

    private ReportTable report(String kind, String words) {
        return ReportFixtures.report(queryPool, kind, month.reportRequest(StateMachineFixture.ROOT, words));
    }

    private Stream<ScriptedMonth.FinishedJob> inMarch() {
        return month.finished.stream().filter(job -> job.at() >= FIRST && job.at() < AFTER);
    }

    private Map<String, Double> count(
            long from,
            long to,
            BiFunction<ScriptedMonth.ChunkUse, Long, String> key,
            ToDoubleFunction<ScriptedMonth.ChunkUse> weight) {
        Map<String, Double> hours = new HashMap<>();
        for (ScriptedMonth.ChunkUse chunkUse : month.chunkUses) {
            for (long time = Math.max(from, chunkUse.interval().from());
                    time < to && chunkUse.interval().covers(time);
                    time += 60) {
                hours.merge(
                        key.apply(chunkUse, time),
                        weight.applyAsDouble(chunkUse) * chunkUse.scriptedJob().cpusPerChunk() / 60,
                        Double::sum);
            }
        }
        return hours;
    }

    private static double rate(ScriptedMonth.ChunkUse chunkUse) {
        return ScriptedMonth.RATES.get(chunkUse.interval().node());
    }

    private static void assertSame(Map<String, Double> reported, Map<String, Double> counted) {
        assertThat(counted.values()).as("the script has some").anyMatch(amount -> amount > 0);
        assertThat(reported).containsOnlyKeys(counted.keySet());
        counted.forEach((key, amount) -> assertThat(reported.get(key)).as(key).isCloseTo(amount, within(1e-4)));
    }
}
