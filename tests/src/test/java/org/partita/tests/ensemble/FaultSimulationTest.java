package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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
                            .collect(Collectors.joining("\n", failures.size() + " of " + seeds + " seeds fail:\n", "")),
                    failures.get(0));
        }
    }

    @Test
    void aSeedPlaysTheSameEachTimeAndItsFaultsBite() {
        List<Entry> log = LongStream.range(0, 5)
                .mapToObj(FaultSimulation::new)
                .flatMap(each -> each.run().stream())
                .toList();
        assertThat(LongStream.range(0, 5)
                        .mapToObj(FaultSimulation::new)
                        .flatMap(each -> each.run().stream())
                        .map(Entry::change))
                .containsExactlyElementsOf(log.stream().map(Entry::change).toList());
        assertThat(log.stream().map(Entry::action))
                .contains(Action.REQUEUED, Action.SUSPENDED, Action.STOPPING, Action.WENT_DOWN, Action.ROUTED);
    }
}
