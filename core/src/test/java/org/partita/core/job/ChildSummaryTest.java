package org.partita.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChildSummaryTest {
    private static final int FAILED = 3 * ChildSummary.MAX_LISTED_FAILURES;

    private final ChildSummary childSummary = LongStream.range(0, FAILED)
            .boxed()
            .reduce(
                    ChildSummary.NONE,
                    (so, child) -> so.with(new ChildSummary.FailedChild(child, false, 1, false, 0)),
                    (a, b) -> b);

    @Test
    void failuresBeyondTheListAreCountedAndAWaitForAllSeesThem() {
        assertThat(childSummary.failures()).hasSize(ChildSummary.MAX_LISTED_FAILURES + 1);
        assertThat(childSummary.afterWait(null, null).unreportedFailures()).isEmpty();
    }

    @Test
    void waitsByNameAnswerForExactlyThoseThatTheyName() {
        ChildSummary rest = childSummary;
        for (long child = FAILED - 1; child >= 0; child--) {
            assertThat(rest.unreportedFailures()).isNotEmpty();
            rest = rest.afterWait(Set.of(child), "key" + child).afterWait(Set.of(child), "key" + child);
        }
        assertThat(rest.unreportedFailures()).isEmpty();
    }

    @Test
    void anUnlistedFailureThatNoWaitNamedRemains() {
        Set<Long> allButOne = LongStream.range(0, FAILED - 1).boxed().collect(Collectors.toSet());
        assertThat(childSummary.afterWait(allButOne, null).unreportedFailures()).hasSize(1);
    }
}
