package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.report.Report;
import org.partita.server.TestServer;
import org.partita.server.store.Queries;
import org.partita.tests.fixture.Inquiries;
import org.partita.tests.fixture.Postgres;
import org.partita.tests.fixture.Shared;

/** The reports machine and nodes from a real database, against a look at each node in each minute of the script's notes. */
@ExtendWith(Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MachineReportTest {
    private static final long FIRST = ScriptedMonth.at(LocalDate.of(2026, 3, 1), 0);
    private static final long AFTER = ScriptedMonth.at(LocalDate.of(2026, 4, 1), 0);
    private static final String MARCH = "from=2026-03-01 to=2026-03-31 ";

    private final ScriptedMonth month = new ScriptedMonth();
    private final Queries queries;

    MachineReportTest(Postgres postgres) {
        queries = month.storeIn(postgres, postgres.newDatabase());
    }

    @ParameterizedTest
    @ValueSource(strings = {"day", "week", "month"})
    void eachCpuMinuteIsInExactlyOneState(String per) {
        Map<String, Double> counted = new HashMap<>();
        eachMinute((node, time) -> cpusByState(node, time)
                .forEach((state, cpus) -> counted.merge(
                        ScriptedMonth.periodOf(time, per) + " " + node.charAt(0) + " " + state,
                        cpus / 60.0,
                        Double::sum)));

        Report report = report("machine", MARCH + "by=partition per=" + per);

        assertSame(Inquiries.column(report, "hours", "period", "partition", "state", "group"), counted);
        Map<String, Double> shares = new HashMap<>();
        Inquiries.column(report, "share", "period", "partition", "state", "group")
                .forEach((row, share) -> shares.merge(row.substring(0, "2026-03-01 a".length()), share, Double::sum));
        assertThat(shares.values())
                .isNotEmpty()
                .allSatisfy(sum -> assertThat(sum).isCloseTo(100, within(1e-3)));
    }

    @Test
    void theWholeMachineHasEveryStateAndIsAsBusyAsItsUsersWere() {
        Map<String, Double> counted = new HashMap<>();
        eachMinute((node, time) ->
                cpusByState(node, time).forEach((state, cpus) -> counted.merge(state, cpus / 60.0, Double::sum)));

        Map<String, Double> hours = Inquiries.column(report("machine", MARCH), "hours", "state", "group");

        assertSame(hours, counted);
        assertThat(hours)
                .containsOnlyKeys(
                        "busy", "held physics", "held biology", "reserved users", "idle", "asleep", "offline", "down");
        assertThat(Inquiries.column(report("usage", MARCH), "hours", "user").values().stream()
                        .mapToDouble(each -> each)
                        .sum())
                .isCloseTo(hours.get("busy"), within(1e-3));
    }

    @Test
    void nodesHaveTheirLoadAndTheirHoursInEachState() {
        Map<String, Map<String, Double>> counted = new HashMap<>();
        Map<String, Double> minutes = new HashMap<>();
        Map<String, Double> loads = new HashMap<>();
        eachMinute((node, time) -> {
            String row = ScriptedMonth.periodOf(time, "week") + " " + node;
            counted.computeIfAbsent(stateOf(node, time), state -> new HashMap<>())
                    .merge(row, 1 / 60.0, Double::sum);
            minutes.merge(row, 1.0, Double::sum);
            loads.merge(row, 100.0 * busy(node, time) / ScriptedMonth.CPUS, Double::sum);
        });
        loads.replaceAll((row, sum) -> sum / minutes.get(row));
        Map<String, Double> uptimes = new HashMap<>(counted.get("up"));
        uptimes.replaceAll((row, hours) -> 6000 * hours / minutes.get(row));

        Report report = report("nodes", MARCH + "per=week");

        assertThat(counted).containsOnlyKeys("up", "asleep", "offline", "down", "unknown");
        counted.forEach(
                (state, hours) -> assertSame(Inquiries.column(report, state + "_hours", "period", "node"), hours));
        assertSame(Inquiries.column(report, "load", "period", "node"), loads);
        assertSame(Inquiries.column(report, "uptime", "period", "node"), uptimes);
        assertThat(report("nodes", MARCH + "per=week node=b1").rows())
                .isEqualTo(report.rows().stream()
                        .filter(row -> row.get("node").text().equals("b1"))
                        .toList());
    }

    @Test
    void anyInstantShowsEachNodesStateAndLoad() {
        Stream.of(month.down, month.offline, month.asleep, month.unserved, month.installed)
                .map(intervals -> intervals.get(intervals.size() - 1))
                .flatMap(interval -> Stream.of(
                        interval.from() - 1,
                        interval.from(),
                        Math.min(interval.to(), AFTER) - 1,
                        Math.min(interval.to(), AFTER)))
                .forEach(time -> assertThat(Inquiries.column(at(time), "busy", "node", "state"))
                        .as("at %s", Instant.ofEpochSecond(time))
                        .isEqualTo(nodesAt(time)
                                .collect(Collectors.toMap(
                                        node -> node + " " + stateOf(node, time), node -> (double) busy(node, time)))));

        ScriptedMonth.Interval down = month.down.get(0);
        assertThat(Inquiries.column(at(down.from() + 90), "down_for", "node")).isEqualTo(Map.of(down.node(), 90.0));
        assertThat(Inquiries.column(at(down.to() + 30), "up_for", "node")).containsEntry(down.node(), 30.0);
    }

    @Test
    void anInstantMustBePastAndStandAlone() {
        assertThat(TestServer.refusal(() -> at(month.now() + 1)).hint()).contains("future");
        assertThat(TestServer.refusal(() -> report("nodes", "at=2026-03-05 per=day"))
                        .hint())
                .contains("does not go with");
        assertThat(report("machine", "from=2026-03-05T10:00 to=2026-03-05T10:00")
                        .rows())
                .isEmpty();
    }

    @Test
    void usersWhoMayNotSeeOthersJobsSeeNoGroups() {
        month.cluster.qmgr("set server default query_other_jobs=false");

        Report report = Inquiries.report(queries, "machine", month.inquiry(TestServer.BOB, MARCH));

        assertThat(Inquiries.column(report, "hours", "state", "group"))
                .containsOnlyKeys("busy", "held", "reserved", "idle", "asleep", "offline", "down");
    }

    private Map<String, Integer> cpusByState(String node, long time) {
        Map<String, Integer> cpus = new HashMap<>(Map.of("busy", busy(node, time)));
        month.kept.stream()
                .filter(kept -> covers(kept.on(), node, time))
                .forEach(kept -> cpus.put(kept.what(), kept.cpus()));
        int rest = ScriptedMonth.CPUS
                - cpus.values().stream().mapToInt(each -> each).sum();
        String state = stateOf(node, time);
        cpus.put(Map.of("up", "idle", "unknown", "down").getOrDefault(state, state), rest);
        return cpus;
    }

    private String stateOf(String node, long time) {
        return Map.of("down", month.down, "offline", month.offline, "asleep", month.asleep, "unknown", month.unserved)
                .entrySet()
                .stream()
                .filter(state -> state.getValue().stream().anyMatch(interval -> covers(interval, node, time)))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse("up");
    }

    private int busy(String node, long time) {
        return month.held.stream()
                .filter(held -> covers(held.on(), node, time))
                .mapToInt(held -> held.task().cpusAChunk())
                .sum();
    }

    private void eachMinute(ObjLongConsumer<String> look) {
        LongStream.iterate(FIRST, time -> time < AFTER, time -> time + 60)
                .forEach(time -> nodesAt(time).forEach(node -> look.accept(node, time)));
    }

    private Stream<String> nodesAt(long time) {
        return month.installed.stream().filter(each -> each.covers(time)).map(ScriptedMonth.Interval::node);
    }

    private Report at(long time) {
        return report("nodes", "at=" + Instant.ofEpochSecond(time));
    }

    private Report report(String kind, String words) {
        return Inquiries.report(queries, kind, month.inquiry(TestServer.ROOT, words));
    }

    private static boolean covers(ScriptedMonth.Interval interval, String node, long time) {
        return interval.covers(time) && interval.node().equals(node);
    }

    /** A row that either side lacks counts as 0. */
    private static void assertSame(Map<String, Double> reported, Map<String, Double> counted) {
        assertThat(counted.values()).as("the script has some").anyMatch(amount -> amount > 0);
        Stream.concat(reported.keySet().stream(), counted.keySet().stream())
                .forEach(row -> assertThat(reported.getOrDefault(row, 0.0))
                        .as(row)
                        .isCloseTo(counted.getOrDefault(row, 0.0), within(1e-4)));
    }
}
