package org.partita.server.partition;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartBackoffTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void startsComeEverLaterUpToHalfAMinute() {
        List<Integer> starts = new ArrayList<>();
        RestartBackoff backoff = RestartBackoff.NONE;
        for (int second = 0; second < 100; second++) {
            if (backoff.canStartAt(START.plusSeconds(second))) {
                backoff = backoff.afterStartAt(START.plusSeconds(second));
                starts.add(second);
            }
        }
        assertThat(starts).containsExactly(0, 1, 3, 7, 15, 31, 61, 91);
    }

    @Test
    void aLongLifeIsForgivenItsEarlierFailures() {
        RestartBackoff failing = new RestartBackoff(START, Duration.ofSeconds(30));

        assertThat(failing.afterStartAt(START.plusSeconds(3600)).delay()).hasSeconds(1);
    }

    @Test
    void aClockThatWasSetBackDelaysNothing() {
        assertThat(RestartBackoff.NONE.afterStartAt(START).canStartAt(START.minusSeconds(3600)))
                .isTrue();
    }
}
