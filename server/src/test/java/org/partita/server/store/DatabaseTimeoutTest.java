package org.partita.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.partita.core.link.VertxFactory;

class DatabaseTimeoutTest {
    private final Vertx vertx = VertxFactory.create();
    private final DatabaseTimeout databaseTimeout = new DatabaseTimeout(vertx, 1);

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void silenceFails() {
        assertThatThrownBy(databaseTimeout.within(3, Promise.promise().future())::await)
                .hasMessageContaining("has not answered in 3 ms");
    }

    @Test
    void aStallOfTheLoopIsOneRound() {
        Promise<String> outcome = Promise.promise();
        vertx.runOnContext(none -> {
            Promise<String> answer = Promise.promise();
            databaseTimeout.within(6, answer.future()).onComplete(outcome);
            long stalledUntil = System.nanoTime() + Duration.ofMillis(20).toNanos();
            while (System.nanoTime() < stalledUntil) {
                Thread.onSpinWait();
            }
            vertx.setTimer(1, id -> answer.complete("answered"));
        });
        assertThat(outcome.future().await()).isEqualTo("answered");
    }
}
