package org.partita.tests.ensemble;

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
import org.partita.core.report.Cell;
import org.partita.core.report.Report;
import org.partita.sched.swf.Trace;
import org.partita.sched.swf.TraceParser;
import org.partita.server.TestServer;
import org.partita.server.logbook.AccountingLog;
import org.partita.server.report.Inquiry;
import org.partita.server.report.SwfTrace;
import org.partita.server.store.History;
import org.partita.server.store.PendingLines;
import org.partita.server.store.Queries;
import org.partita.tests.fixture.Inquiries;
import org.partita.tests.fixture.Postgres;
import org.partita.tests.fixture.Shared;

/** Reports from a real database, against totals that are counted minute by minute from the script's own notes. */
@ExtendWith(Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccountingTest {
    private static final long FIRST = ScriptedMonth.at(LocalDate.of(2026, 3, 1), 0);
    private static final long AFTER = ScriptedMonth.at(LocalDate.of(2026, 4, 1), 0);
    private static final String MARCH = "from=2026-03-01 to=2026-03-31 ";
    private static final Map<String, Function<ScriptedMonth.Task, String>> KEYS = Map.of(
            "user", task -> task.owner().user(),
            "group", task -> task.owner().groups().get(0),
            "project", ScriptedMonth.Task::project,
            "queue", task -> "q" + task.partition(),
            "partition", ScriptedMonth.Task::partition);

    private final ScriptedMonth month = new ScriptedMonth();
    private final Postgres postgres;
    private final String url;
    private final Queries queries;

    AccountingTest(Postgres postgres) {
        this.postgres = postgres;
        url = postgres.newDatabase();
        queries = month.storeIn(postgres, url);
    }

    @ParameterizedTest
    @CsvSource({"user,day", "group,week", "project,month", "queue,day", "partition,week"})
    void usageEqualsTheMinutesCounted(String by, String per) {
        Report report = report("usage", MARCH + "by=" + by + " per=" + per);
        Map<String, Double> machine = new HashMap<>();
        for (long time = FIRST; time < AFTER; time += 60) {
            long at = time;
            machine.merge(
                    ScriptedMonth.periodOf(time, per),
                    month.installed.stream().filter(node -> node.covers(at)).count() * ScriptedMonth.CPUS / 60.0,
                    Double::sum);
        }
        BiFunction<ScriptedMonth.Held, Long, String> key = (held, time) ->
                ScriptedMonth.periodOf(time, per) + " " + KEYS.get(by).apply(held.task());
        Map<String, ToDoubleFunction<ScriptedMonth.Held>> weights = Map.of(
                "hours", held -> 1,
                "charged_hours", held -> rate(held) > 0 ? 1 : 0,
                "free_hours", held -> rate(held) > 0 ? 0 : 1,
                "rated_hours", AccountingTest::rate,
                "borrowed_hours", held -> held.isBorrowed() ? 1 : 0);

        weights.forEach((name, weight) ->
                assertSame(Inquiries.column(report, name, "period", by), count(FIRST, AFTER, key, weight)));
        Map<String, Double> shares = count(FIRST, AFTER, key, held -> 1);
        shares.replaceAll((row, hours) -> 100 * hours / machine.get(row.split(" ", -1)[0]));
        assertSame(Inquiries.column(report, "share", "period", by), shares);
    }

    @Test
    void aJobThatStillRunsCountsUntilNow() {
        assertThat(month.cluster.server.view().activeJobs()).hasSize(1);
        Map<String, Double> expected =
                count(AFTER, month.now(), (held, time) -> held.task().owner().user(), held -> 1);

        assertSame(Inquiries.column(report("usage", ""), "hours", "user"), expected);
        assertSame(Inquiries.column(report("usage", "resource=MEM from=2026-04 to=2027"), "hours", "user"), expected);
    }

    @Test
    void theClockChangeFallsWithinARun() {
        long change = Instant.parse("2026-03-29T01:00:00Z").getEpochSecond();
        assertThat(month.held)
                .anyMatch(held -> held.on().covers(change - 1) && held.on().covers(change));
        Report day = report("usage", "from=2026-03-29 to=2026-03-29");
        assertThat(day.to() - day.from()).isEqualTo(23 * 3600);
    }

    @Test
    void eachFinishedJobIsListedOnceWithAllItsWaits() {
        Report report = report("jobs", MARCH);
        Map<String, ToDoubleFunction<ScriptedMonth.Finish>> columns = Map.of(
                "waited",
                ScriptedMonth.Finish::waited,
                "walltime",
                ScriptedMonth.Finish::ran,
                "ncpus",
                ScriptedMonth.Finish::cpus,
                "walltime_requested",
                job -> 48 * 3600);

        columns.forEach((name, value) -> assertSame(
                Inquiries.column(report, name, "job"),
                inMarch()
                        .collect(
                                Collectors.toMap(job -> JobIds.format(job.task().id(), "srv"), value::applyAsDouble))));
    }

    @Test
    void jobsAddUpByAKey() {
        Report report = report("jobs", MARCH + "by=group per=week");
        Function<ScriptedMonth.Finish, String> key = job -> ScriptedMonth.periodOf(job.at(), "week") + " "
                + KEYS.get("group").apply(job.task());

        assertSame(
                Inquiries.column(report, "jobs", "period", "group"),
                inMarch().collect(Collectors.groupingBy(key, Collectors.summingDouble(job -> 1))));
        assertSame(
                Inquiries.column(report, "hours", "period", "group"),
                inMarch()
                        .collect(Collectors.groupingBy(
                                key, Collectors.summingDouble(job -> job.cpus() * job.ran() / 3600.0))));
        assertSame(
                Inquiries.column(report, "walltime_used", "period", "group"),
                inMarch()
                        .collect(Collectors.groupingBy(key, Collectors.averagingDouble(job -> job.ran() / 36.0 / 48))));
        assertSame(
                Inquiries.column(report, "mean_wait", "period", "group"),
                inMarch()
                        .collect(Collectors.groupingBy(
                                key,
                                Collectors.collectingAndThen(
                                        Collectors.averagingDouble(ScriptedMonth.Finish::waited),
                                        mean -> (double) Math.round(mean)))));
    }

    @Test
    void theSimulatorReadsTheTrace() throws IOException {
        StringBuilder text = new StringBuilder();
        new SwfTrace(
                        queries,
                        month.inquiry(TestServer.ROOT, MARCH),
                        page -> Future.succeededFuture(text.append(page)).mapEmpty())
                .write()
                .await();
        Trace trace = TraceParser.parse(new StringReader(text.toString()));

        assertThat(trace.zone()).isEqualTo(ScriptedMonth.ZONE);
        assertThat(trace.entries()).map(Trace.Entry::submitted).isSorted();
        assertThat(trace.entries().stream()
                        .map(job -> List.of(trace.origin() + job.submitted(), job.runs(), job.processors())))
                .containsExactlyInAnyOrderElementsOf(inMarch()
                        .map(job -> List.of(job.task().submitted(), job.ran(), (long) job.cpus()))
                        .toList());
    }

    @Test
    void fairshareSetsTheRatedHoursAgainstTheTree() {
        month.cluster.qmgr(
                "set sched sa fairshare_entity=egroup:euser",
                "set sched sa resource_group=\"physics 10 root 60,physics:alice 11 physics 2,physics:bob 12 physics 1,biology:carol 20 root 30\"");
        Report report = report("fairshare", MARCH + "scheduler=sa");
        Map<String, Double> hours = count(
                FIRST,
                AFTER,
                (held, time) -> KEYS.get("group").apply(held.task()) + ":"
                        + held.task().owner().user(),
                held -> held.task().partition().equals("a") ? rate(held) : 0);
        double all = hours.values().stream().mapToDouble(each -> each).sum();
        hours.put("physics", hours.get("physics:alice") + hours.get("physics:bob"));
        // The tree still has the users who were charged before its entity changed.
        Stream.of("unknown", "alice", "bob", "carol").forEach(idle -> hours.put(idle, 0.0));

        assertSame(Inquiries.column(report, "rated_hours", "entity"), hours);
        hours.replaceAll((entity, own) -> 100 * own / all);
        assertSame(Inquiries.column(report, "delivered", "entity"), hours);
        assertThat(Inquiries.column(report, "target", "entity"))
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
        Inquiry bobs = month.inquiry(TestServer.BOB, MARCH + "by=user");

        assertThat(Inquiries.column(Inquiries.report(queries, "usage", bobs), "hours", "user"))
                .containsOnlyKeys("bob");
        assertThat(Inquiries.column(Inquiries.report(queries, "jobs", bobs), "hours", "user"))
                .containsOnlyKeys("bob");
        for (String kind : List.of("usage", "jobs")) {
            assertThat(Inquiries.report(queries, kind, month.inquiry(TestServer.BOB, MARCH + "by=group"))
                            .rows())
                    .as("a part of a group's total says whose part it is")
                    .isNotEmpty()
                    .allSatisfy(
                            row -> assertThat(row).containsKey("group").containsEntry("user", new Cell.Words("bob")));
        }
        assertThatThrownBy(() -> Inquiries.report(queries, "fairshare", bobs)).hasMessageContaining("query_other_jobs");
    }

    @Test
    void theViewsOutliveJobHistory() {
        new History(queries)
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
                        .map(job -> JobIds.brief(job.task().id()))
                        .toList());
        assertThat(postgres.query(url, "SELECT DISTINCT suspended_seconds FROM run_history"))
                .containsExactlyInAnyOrder("0", "7200");
        assertThat(postgres.query(url, "SELECT count(*), count(*) - count(ended_at) FROM usage_history"))
                .containsExactly(month.held.size() + "|1");
    }

    /** Each try is cut off somewhere else: before its write, in the middle of a line, or after the write. */
    @Test
    void theLogHasEachLineOnceWhereverItsWriterDies(@TempDir Path directory) throws IOException {
        PendingLines pending = new PendingLines(queries);
        List<PendingLines.Lines> commits = pending.oldest(10_000, 1 << 30).await();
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
            pending.place(commits.get(0), earlier.length()).await();
            catchUp(pending, again);
            whole.put("20260228", earlier + first);
            assertThat(files(again)).isEqualTo(whole);
        }
    }

    private void catchUp(PendingLines pending, Path directory) {
        new AccountingLog(postgres.vertx(), pending, directory, ScriptedMonth.ZONE)
                .catchUp()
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

    private Report report(String kind, String words) {
        return Inquiries.report(queries, kind, month.inquiry(TestServer.ROOT, words));
    }

    private Stream<ScriptedMonth.Finish> inMarch() {
        return month.finished.stream().filter(job -> job.at() >= FIRST && job.at() < AFTER);
    }

    private Map<String, Double> count(
            long from,
            long to,
            BiFunction<ScriptedMonth.Held, Long, String> key,
            ToDoubleFunction<ScriptedMonth.Held> weight) {
        Map<String, Double> hours = new HashMap<>();
        for (ScriptedMonth.Held held : month.held) {
            for (long time = Math.max(from, held.on().from());
                    time < to && held.on().covers(time);
                    time += 60) {
                hours.merge(
                        key.apply(held, time),
                        weight.applyAsDouble(held) * held.task().cpusAChunk() / 60,
                        Double::sum);
            }
        }
        return hours;
    }

    private static double rate(ScriptedMonth.Held held) {
        return ScriptedMonth.RATES.get(held.on().node());
    }

    private static void assertSame(Map<String, Double> reported, Map<String, Double> counted) {
        assertThat(counted.values()).as("the script has some").anyMatch(amount -> amount > 0);
        assertThat(reported).containsOnlyKeys(counted.keySet());
        counted.forEach((key, amount) -> assertThat(reported.get(key)).as(key).isCloseTo(amount, within(1e-4)));
    }
}
