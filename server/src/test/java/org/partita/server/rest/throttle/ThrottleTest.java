package org.partita.server.rest.throttle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.partita.core.error.Refusal;

class ThrottleTest {
    private static final int MIB = 1 << 20;

    private final Deque<Runnable> rounds = new ArrayDeque<>();
    private final Throttle throttle = new Throttle(512L * MIB, rounds::add);
    private final List<String> begun = new ArrayList<>();
    private final Promise<Void> slow = Promise.promise();

    private Passage send(String user, Lane lane, long bytes, Function<Passage, Future<Void>> work) {
        Passage passage = throttle.passage(user, lane);
        passage.makeRoom(bytes)
                .onSuccess(made -> passage.serve(bytes, () -> {
                    begun.add(user);
                    return work.apply(passage);
                }));
        return passage;
    }

    private void flood(int count, Lane lane, Function<Passage, Future<Void>> work) {
        IntStream.range(0, count).forEach(i -> send("alice", lane, 0, work));
    }

    private void runRounds() {
        while (!rounds.isEmpty()) {
            rounds.remove().run();
        }
    }

    @AfterEach
    void nothingIsKept() {
        slow.tryFail("the end");
        runRounds();
        assertThat(throttle.isIdle()).isTrue();
    }

    @Test
    void aFloodOfQuickRequestsGetsAFewTurnsInEachRound() {
        flood(1000, Lane.READ, passage -> Future.succeededFuture());
        rounds.remove().run();
        send("bob", Lane.READ, 0, passage -> Future.succeededFuture());
        assertThat(begun).hasSize(2 * Lane.READ.turns + 1).endsWith("bob");
        runRounds();
        assertThat(begun).hasSize(1001);
    }

    @Test
    void onlyAFullLineRefusesAndOnlyItsOwnKind() {
        flood(Lane.SUBMIT.places + (int) Throttle.LINE.each(), Lane.SUBMIT, passage -> slow.future());
        assertThatThrownBy(() -> throttle.passage("alice", Lane.SUBMIT).serve(0, slow::future))
                .hasMessageContaining("you have too many submissions");
        flood(1, Lane.CHANGE, passage -> slow.future());
        assertThat(begun).hasSize(Lane.SUBMIT.turns + 1);
    }

    @Test
    void waitsUseNoTurnsAndHaveTheirOwnBound() {
        List<Refusal> refused = new ArrayList<>();
        for (int i = 0; i <= Throttle.WAITS.each(); i++) {
            Passage passage = throttle.passage("alice", Lane.READ);
            passage.serve(0, () -> {
                        passage.beginWait();
                        return slow.future();
                    })
                    .onFailure(failure -> {
                        if (failure instanceof Refusal refusal) {
                            refused.add(refusal);
                        }
                    });
            runRounds();
        }
        assertThat(refused).singleElement().asString().contains("too many requests that wait");
        flood(1, Lane.READ, passage -> Future.succeededFuture());
        assertThat(begun).hasSize(1);
    }

    @Test
    void readersWhoStallHoldPlacesButNoTurns() {
        flood(
                1000,
                Lane.READ,
                passage -> passage.inTurn(Future::succeededFuture).compose(page -> slow.future()));
        runRounds();
        assertThat(begun).hasSize(Lane.READ.places);
    }

    @Test
    void hangingUpDropsARequestOnlyBeforeItHasBegun() {
        for (int i = 0; i < 1000; i++) {
            send("alice", Lane.CHANGE, 100, passage -> slow.future()).abandon();
            runRounds();
        }
        slow.complete();
        runRounds();
        assertThat(begun).hasSize(Lane.CHANGE.turns);
    }

    @Test
    void largeBodiesWaitUnreadAndSmallOnesPass() {
        Stream.of("alice", "alice", "alice", "bob")
                .forEach(user -> send(user, Lane.SUBMIT, 22 * MIB, passage -> slow.future()));
        send("carol", Lane.SUBMIT, 2000, passage -> slow.future());
        assertThat(begun).containsExactly("alice", "carol");
        slow.complete();
        assertThat(begun).containsExactly("alice", "carol", "bob", "alice", "alice");
    }
}
