package org.partita.tests.inprocess;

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
import org.partita.core.report.ReportTable;
import org.partita.server.StateMachineFixture;
import org.partita.server.store.QueryPool;
import org.partita.tests.fixture.ReportFixtures;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;
import org.partita.tests.simulation.ScriptedMonth;

/**
 * Checks the machine and nodes reports from a real database against each node's state in each minute of the scripted
 * month's notes.
 */
@ExtendWith(SharedFixtures.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MachineReportTest {
    private static final long FIRST = ScriptedMonth.at(LocalDate.of(2026, 3, 1), 0);
    private static final long AFTER = ScriptedMonth.at(LocalDate.of(2026, 4, 1), 0);
    private static final String MARCH = "from=2026-03-01 to=2026-03-31 ";

    private final ScriptedMonth month = new ScriptedMonth();
    private final QueryPool queryPool;

    MachineReportTest(TestPostgres postgres) {
        queryPool = month.storeIn(postgres, postgres.newDatabase());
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

        ReportTable reportTable = report("machine", MARCH + "by=partition per=" + per);

        assertSame(ReportFixtures.column(reportTable, "hours", "period", "partition", "state", "group"), counted);
        Map<String, Double> shares = new HashMap<>();
        ReportFixtures.column(reportTable, "share", "period", "partition", "state", "group")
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

        Map<String, Double> hours = ReportFixtures.column(report("machine", MARCH), "hours", "state", "group");

        assertSame(hours, counted);
        assertThat(hours)
                .containsOnlyKeys(
                        "busy", "held physics", "held biology", "reserved users", "idle", "asleep", "offline", "down");
        assertThat(ReportFixtures.column(report("usage", MARCH), "hours", "user").values().stream()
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

        ReportTable reportTable = report("nodes", MARCH + "per=week");

        assertThat(counted).containsOnlyKeys("up", "asleep", "offline", "down", "unknown");
        counted.forEach((state, hours) ->
                assertSame(ReportFixtures.column(reportTable, state + "_hours", "period", "node"), hours));
        assertSame(ReportFixtures.column(reportTable, "load", "period", "node"), loads);
        assertSame(ReportFixtures.column(reportTable, "uptime", "period", "node"), uptimes);
        assertThat(report("nodes", MARCH + "per=week node=b1").rows())
                .isEqualTo(reportTable.rows().stream()
                        .filter(row -> row.get("node").text().equals("b1"))
                        .toList());
    }

    @Test
    void anyInstantShowsEachNodesStateAndLoad() {
        Stream.of(month.down, month.offline, month.asleep, month.serverOutages, month.installed)
                .map(intervals -> intervals.get(intervals.size() - 1))
                .flatMap(interval -> Stream.of(
                        interval.from() - 1,
                        interval.from(),
                        Math.min(interval.to(), AFTER) - 1,
                        Math.min(interval.to(), AFTER)))
                .forEach(time -> assertThat(ReportFixtures.column(at(time), "busy", "node", "state"))
                        .as("at %s", Instant.ofEpochSecond(time))
                        .isEqualTo(nodesAt(time)
                                .collect(Collectors.toMap(
                                        node -> node + " " + stateOf(node, time), node -> (double) busy(node, time)))));

        ScriptedMonth.Interval down = month.down.get(0);
        assertThat(ReportFixtures.column(at(down.from() + 90), "down_for", "node"))
                .isEqualTo(Map.of(down.node(), 90.0));
        assertThat(ReportFixtures.column(at(down.to() + 30), "up_for", "node")).containsEntry(down.node(), 30.0);
    }

    @Test
    void anInstantMustBePastAndStandAlone() {
        assertThat(StateMachineFixture.refusal(() -> at(month.now() + 1)).hint())
                .contains("future");
        assertThat(StateMachineFixture.refusal(() -> report("nodes", "at=2026-03-05 per=day"))
                        .hint())
                .contains("does not go with");
        assertThat(report("machine", "from=2026-03-05T10:00 to=2026-03-05T10:00")
                        .rows())
                .isEmpty();
    }

    @Test
    void usersWhoMayNotSeeOthersJobsSeeNoGroups() {
        month.cluster.qmgr("set server default query_other_jobs=false");

        ReportTable reportTable =
                ReportFixtures.report(queryPool, "machine", month.reportRequest(StateMachineFixture.BOB, MARCH));

        assertThat(ReportFixtures.column(reportTable, "hours", "state", "group"))
                .containsOnlyKeys("busy", "held", "reserved", "idle", "asleep", "offline", "down");
    }

    private Map<String, Integer> cpusByState(String node, long time) {
        Map<String, Integer> cpus = new HashMap<>(Map.of("busy", busy(node, time)));
        month.idleClaims.stream()
                .filter(idleCpus -> covers(idleCpus.interval(), node, time))
                .forEach(idleCpus -> cpus.put(idleCpus.purpose(), idleCpus.cpus()));
        int rest = ScriptedMonth.CPUS
                - cpus.values().stream().mapToInt(each -> each).sum();
        String state = stateOf(node, time);
        cpus.put(Map.of("up", "idle", "unknown", "down").getOrDefault(state, state), rest);
        return cpus;
    }

    private String stateOf(String node, long time) {
        return Map.of(
                        "down",
                        month.down,
                        "offline",
                        month.offline,
                        "asleep",
                        month.asleep,
                        "unknown",
                        month.serverOutages)
                .entrySet()
                .stream()
                .filter(state -> state.getValue().stream().anyMatch(interval -> covers(interval, node, time)))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse("up");
    }

    private int busy(String node, long time) {
        return month.chunkUses.stream()
                .filter(chunkUse -> covers(chunkUse.interval(), node, time))
                .mapToInt(chunkUse -> chunkUse.scriptedJob().cpusPerChunk())
                .sum();
    }

    private void eachMinute(ObjLongConsumer<String> look) {
        LongStream.iterate(FIRST, time -> time < AFTER, time -> time + 60)
                .forEach(time -> nodesAt(time).forEach(node -> look.accept(node, time)));
    }

    private Stream<String> nodesAt(long time) {
        return month.installed.stream().filter(each -> each.covers(time)).map(ScriptedMonth.Interval::node);
    }

    private ReportTable at(long time) {
        return report("nodes", "at=" + Instant.ofEpochSecond(time));
    }

    private ReportTable report(String kind, String words) {
        return ReportFixtures.report(queryPool, kind, month.reportRequest(StateMachineFixture.ROOT, words));
    }

    private static boolean covers(ScriptedMonth.Interval interval, String node, long time) {
        return interval.covers(time) && interval.node().equals(node);
    }

    /** A row that is missing on either side counts as 0. */
    private static void assertSame(Map<String, Double> reported, Map<String, Double> counted) {
        assertThat(counted.values()).as("the script has some").anyMatch(amount -> amount > 0);
        Stream.concat(reported.keySet().stream(), counted.keySet().stream())
                .forEach(row -> assertThat(reported.getOrDefault(row, 0.0))
                        .as(row)
                        .isCloseTo(counted.getOrDefault(row, 0.0), within(1e-4)));
    }
}
