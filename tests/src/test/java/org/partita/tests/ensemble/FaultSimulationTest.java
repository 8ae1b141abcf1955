package org.partita.tests.ensemble;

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
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;

/** Run more with -Dseeds=10000, and one again with -Dseed=N. */
class FaultSimulationTest {
    private static final int MOST_FAILURES_SHOWN = 12;

    @Test
    void allWorkFinishesOnceAndOnlyOnceWhateverGoesWrong() {
        long first = Long.getLong("seed", 0);
        long seeds = Long.getLong("seeds", System.getProperty("seed") == null ? 200 : 1);
        List<AssertionError> failures = new ArrayList<>();
        Map<Action, Long> seen = new EnumMap<>(Action.class);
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
                            .limit(MOST_FAILURES_SHOWN)
                            .map(failure -> Text.excerpt(failure.getMessage(), 400))
                            .collect(Collectors.joining(
                                    "\n",
                                    failures.size() + " of " + seeds + " seeds fail, " + kinds(failures) + ":\n",
                                    "")),
                    failures.get(0));
        }
    }

    @Test
    void aSeedPlaysTheSameEachTimeAndItsFaultsBite() {
        List<Entry> log = LongStream.range(0, 10)
                .mapToObj(FaultSimulation::new)
                .flatMap(each -> each.run().stream())
                .toList();
        assertThat(LongStream.range(0, 10)
                        .mapToObj(FaultSimulation::new)
                        .flatMap(each -> each.run().stream())
                        .map(Entry::change))
                .containsExactlyElementsOf(log.stream().map(Entry::change).toList());
        assertThat(log.stream().map(Entry::action).distinct())
                .contains(
                        Action.CONFIRMED,
                        Action.MOVED,
                        Action.TOLD_TO_SLEEP,
                        Action.REQUEUED,
                        Action.SUSPENDED,
                        Action.STOPPING,
                        Action.WENT_DOWN,
                        Action.ROUTED);
    }

    /** How many break each rule in each way. */
    private static Map<String, Long> kinds(List<AssertionError> failures) {
        return failures.stream()
                .map(failure -> failure.getMessage().replaceFirst("(?s).*?(rule \\d: [^:]*).*|.*", "$1"))
                .collect(Collectors.groupingBy(
                        kind -> kind.isEmpty() ? "other" : kind, TreeMap::new, Collectors.counting()));
    }
}
