package org.partita.server.overview;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.server.link.FakeAlarms;

class PacedTest {
    private final FakeAlarms alarms = new FakeAlarms();
    private final List<Promise<String>> begun = new ArrayList<>();
    private final Paced<String> paced = new Paced<>(alarms, () -> {
        begun.add(Promise.promise());
        return begun.get(begun.size() - 1).future();
    });

    @Test
    void thoseWhoAskDuringTheWorkShareTheNextAfterARestOfTenTimesItsLength() {
        Future<String> first = paced.next();
        List<Future<String>> later = List.of(paced.next(), paced.next());
        alarms.advance(Duration.ofMillis(100));
        begun.get(0).complete("old");
        alarms.advance(Duration.ofMillis(999));
        assertThat(first.result()).isEqualTo("old");
        assertThat(begun).hasSize(1);

        alarms.advance(Duration.ofMillis(1));
        begun.get(1).complete("new");
        assertThat(later).map(Future::result).containsExactly("new", "new");
    }

    @Test
    void itDoesNothingUnaskedAndOutlivesAFailure() {
        Future<String> first = paced.next();
        begun.get(0).fail("broken");
        alarms.advance(Duration.ofSeconds(1));
        assertThat(first.cause()).hasMessage("broken");
        assertThat(alarms.waiting()).isZero();
        assertThat(begun).hasSize(1);

        assertThat(paced.next().isComplete()).isFalse();
        assertThat(begun).hasSize(2);
    }
}
