package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.partita.core.value.Text;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ChangeEntry;

/** Runs the fault simulation with many seeds. Run more with -Dseeds=10000, and replay one with -Dseed=N. */
class FaultSimulationTest {
    private static final int MAX_FAILURES_SHOWN = 12;

    @Test
    void allWorkFinishesOnceAndOnlyOnceWhateverGoesWrong() {
        long first = Long.getLong("seed", 0);
        long seeds = Long.getLong("seeds", System.getProperty("seed") == null ? 200 : 1);
        List<AssertionError> failures = new ArrayList<>();
        Map<ChangeAction, Long> seen = new EnumMap<>(ChangeAction.class);
        for (long seed = first; seed < first + seeds; seed++) {
            try {
                new FaultSimulation(seed).run().forEach(entry -> seen.merge(entry.action(), 1L, Long::sum));
            } catch (AssertionError | RuntimeException e) {
                failures.add(new AssertionError("-Dseed=" + seed + ": " + e, e));
            }
        }
        System.out.println(seeds + " seeds recorded " + seen);
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    failures.stream()
                            .limit(MAX_FAILURES_SHOWN)
                            .map(failure -> Text.excerpt(failure.getMessage(), 400))
                            .collect(Collectors.joining(
                                    "\n",
                                    failures.size() + " of " + seeds + " seeds fail, " + countByKind(failures) + ":\n",
                                    "")),
                    failures.get(0));
        }
    }

    @Test
    void aSeedPlaysTheSameEachTimeAndItsFaultsBite() {
        List<ChangeEntry> log = LongStream.range(0, 10)
                .mapToObj(FaultSimulation::new)
                .flatMap(each -> each.run().stream())
                .toList();
        assertThat(LongStream.range(0, 10)
                        .mapToObj(FaultSimulation::new)
                        .flatMap(each -> each.run().stream())
                        .map(ChangeEntry::change))
                .containsExactlyElementsOf(log.stream().map(ChangeEntry::change).toList());
        assertThat(log.stream().map(ChangeEntry::action).distinct())
                .contains(
                        ChangeAction.CONFIRMED,
                        ChangeAction.MOVED,
                        ChangeAction.TOLD_TO_SLEEP,
                        ChangeAction.REQUEUED,
                        ChangeAction.SUSPENDED,
                        ChangeAction.STOPPING,
                        ChangeAction.WENT_DOWN,
                        ChangeAction.ROUTED);
    }

    /** Counts the failures by the rule that they break and the way in which they break it. */
    private static Map<String, Long> countByKind(List<AssertionError> failures) {
        return failures.stream()
                .map(failure -> failure.getMessage().replaceFirst("(?s).*?(rule \\d: [^:]*).*|.*", "$1"))
                .collect(Collectors.groupingBy(
                        kind -> kind.isEmpty() ? "other" : kind, TreeMap::new, Collectors.counting()));
    }
}
