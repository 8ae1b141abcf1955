package org.partita.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MembersTest {
    private static final int FAILED = 3 * Members.MOST_LISTED;

    private final Members members = LongStream.range(0, FAILED)
            .boxed()
            .reduce(Members.NONE, (so, child) -> so.with(new Members.Failure(child, false, 1, false, 0)), (a, b) -> b);

    @Test
    void failuresBeyondTheListAreCountedAndAWaitForAllSeesThem() {
        assertThat(members.failures()).hasSize(Members.MOST_LISTED + 1);
        assertThat(members.afterWait(null, null).unseen()).isEmpty();
    }

    @Test
    void waitsByNameAnswerForExactlyThoseThatTheyName() {
        Members rest = members;
        for (long child = FAILED - 1; child >= 0; child--) {
            assertThat(rest.unseen()).isNotEmpty();
            rest = rest.afterWait(Set.of(child), "key" + child).afterWait(Set.of(child), "key" + child);
        }
        assertThat(rest.unseen()).isEmpty();
    }

    @Test
    void anUnlistedFailureThatNoWaitNamedRemains() {
        Set<Long> allButOne = LongStream.range(0, FAILED - 1).boxed().collect(Collectors.toSet());
        assertThat(members.afterWait(allButOne, null).unseen()).hasSize(1);
    }
}
