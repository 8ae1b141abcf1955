package org.partita.sched.simulate;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.sched.swf.WorkloadTrace;

class TraceReplayTest {
    private static final String[] RESPONSIVE = {"policy=responsive", "responsive_max_wait=3000"};

    @ParameterizedTest
    @CsvSource({"0, priority", "1, priority", "1, shortest", "5, priority", "3, shortest"})
    void everyJobStartsWhenTheTextbookSays(int depth, String order) {
        for (long seed = 0; seed < 25; seed++) {
            List<WorkloadTrace.Entry> trace = TestTraces.random(seed);
            assertThat(TestTraces.starts(trace, "backfill_depth=" + depth, "backfill_order=" + order))
                    .as("seed %s", seed)
                    .isEqualTo(ReferenceBackfill.starts(trace, depth, order.equals("shortest")));
        }
    }

    @Test
    void theRandomTracesTellThePoliciesApart() {
        assertThat(Stream.of(
                                "backfill_depth=0",
                                "backfill_depth=1",
                                "backfill_order=shortest",
                                "backfill_depth=5",
                                "policy=responsive")
                        .map(setting -> TestTraces.starts(TestTraces.random(0), setting)))
                .doesNotHaveDuplicates();
    }

    @Test
    void responsiveActsTheSameWhateverAJobsRunTimeUntilThatJobHasEnded() {
        for (long seed = 0; seed < 25; seed++) {
            List<WorkloadTrace.Entry> trace = TestTraces.random(seed);
            Map<Long, Long> starts = TestTraces.starts(trace, RESPONSIVE);
            long moment = 2500;
            // Every job that has not ended by then is given a different run time that it has not yet used up either.
            List<WorkloadTrace.Entry> otherFuture = trace.stream()
                    .map(job -> {
                        long least = Math.max(1, moment + 1 - requireNonNull(starts.get(job.number())));
                        long runs = job.runSeconds() < least
                                ? job.runSeconds()
                                : job.number() % 2 == 0 ? least : job.walltime();
                        return new WorkloadTrace.Entry(
                                job.number(),
                                job.submitted(),
                                runs,
                                job.walltime(),
                                job.processors(),
                                job.user(),
                                job.group());
                    })
                    .toList();
            Map<Long, Long> otherStarts = TestTraces.starts(otherFuture, RESPONSIVE);
            assertThat(otherStarts).isNotEqualTo(starts);
            starts.values().removeIf(start -> start > moment);
            otherStarts.values().removeIf(start -> start > moment);
            assertThat(otherStarts).isNotEmpty().isEqualTo(starts);
        }
    }

    @Test
    void aJobThatWasPredictedToBeShortKeepsItsWholeWalltime() {
        List<WorkloadTrace.Entry> trace = List.of(
                job(1, 0, 10, 9000, 8, 1),
                job(2, 0, 100, 9000, 8, 2),
                job(3, 20, 10, 1000, 8, 3),
                job(4, 30, 9000, 9000, 8, 1));
        assertThat(TestTraces.starts(trace, "policy=responsive"))
                .containsEntry(4L, 110L)
                .containsEntry(3L, 9110L);
    }

    @Test
    void aLargeJobStartsOnceItIsOverdueHoweverManySmallOnesCome() {
        List<WorkloadTrace.Entry> trace = new ArrayList<>(List.of(job(0, 1, 100, 100, 8, 1)));
        LongStream.range(0, 200).forEach(i -> trace.add(job(i + 1, 40 * i, 100, 100, 4, 2)));
        assertThat(TestTraces.starts(trace, RESPONSIVE).get(0L)).isBetween(3001L, 3101L);
        assertThat(TestTraces.starts(trace, "policy=responsive").get(0L)).isGreaterThan(8000);
    }

    @Test
    void fairshareGoesByTheTracesUsersAndGroups() {
        List<WorkloadTrace.Entry> trace =
                List.of(job(1, 0, 100, 100, 8, 1), job(2, 1, 100, 100, 8, 1), job(3, 2, 100, 100, 8, 2));
        assertThat(TestTraces.starts(trace, "fair_share=true")).containsEntry(3L, 100L);
        assertThat(TestTraces.starts(trace, "fair_share=true", "resource_group=user1 1 root 999999, user2 2 root 1"))
                .containsEntry(2L, 100L);
        assertThat(TestTraces.starts(
                        trace,
                        "fair_share=true",
                        "fairshare_entity=egroup",
                        "resource_group=group11 1 root 1",
                        "unknown_shares=0"))
                .as("group12 has no share")
                .containsOnlyKeys(1L, 2L);
    }

    @Test
    void aJobStartsWhenTimeAloneLetsIt() {
        List<WorkloadTrace.Entry> trace = List.of(job(1, 0, 100, 100, 8, 1));
        assertThat(TestTraces.starts(trace, "dedicated_time=01/01/1970 00:01 01/01/1970 00:05"))
                .containsEntry(1L, 300L);
        assertThat(TestTraces.starts(
                        trace,
                        "job_sort_formula=eligible_time",
                        "job_sort_formula_threshold=100",
                        "scheduler_iteration=70"))
                .containsEntry(1L, 140L);
    }

    @Test
    void theFiguresFollowTheirDefinitions() {
        TraceReplay replay = TestTraces.replay(List.of(
                job(1, 100, 60, 100, 8, 1),
                job(2, 100, 5, 100, 4, 1),
                job(3, 100, 5, 100, 9, 1),
                job(4, -1, 5, 100, 1, 1),
                job(5, 100, 0, 100, 1, 1),
                job(6, 100, 5, 100, -1, 1)));
        assertThat(replay.report(TestTraces.results(replay)))
                .isEqualTo(new TraceReplay.Report(
                        new SimulationSummary(2, 0, 30, (1 + 6.5) / 2, 60, 500.0 / (8 * 65), 65), 4));
    }

    private static WorkloadTrace.Entry job(
            long number, long submitted, long runs, long walltime, long processors, long user) {
        return new WorkloadTrace.Entry(number, submitted, runs, walltime, processors, user, 10 + user);
    }
}
