package org.partita.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.fixture.FakeTimers;

class RateLimitedTaskTest {
    private final FakeTimers timers = new FakeTimers();
    private final List<Promise<String>> begun = new ArrayList<>();
    private final RateLimitedTask<String> rateLimitedTask = new RateLimitedTask<>(timers, () -> {
        begun.add(Promise.promise());
        return begun.get(begun.size() - 1).future();
    });

    @Test
    void thoseWhoAskDuringTheWorkShareTheNextAfterARestOfTenTimesItsLength() {
        Future<String> first = rateLimitedTask.nextResult();
        List<Future<String>> later = List.of(rateLimitedTask.nextResult(), rateLimitedTask.nextResult());
        timers.advance(Duration.ofMillis(100));
        begun.get(0).complete("old");
        timers.advance(Duration.ofMillis(999));
        assertThat(first.result()).isEqualTo("old");
        assertThat(begun).hasSize(1);

        timers.advance(Duration.ofMillis(1));
        begun.get(1).complete("new");
        assertThat(later).map(Future::result).containsExactly("new", "new");
    }

    @Test
    void itDoesNothingUnaskedAndOutlivesAFailure() {
        Future<String> first = rateLimitedTask.nextResult();
        begun.get(0).fail("broken");
        timers.advance(Duration.ofSeconds(1));
        assertThat(first.cause()).hasMessage("broken");
        assertThat(timers.pendingCount()).isZero();
        assertThat(begun).hasSize(1);

        assertThat(rateLimitedTask.nextResult().isComplete()).isFalse();
        assertThat(begun).hasSize(2);
    }
}
