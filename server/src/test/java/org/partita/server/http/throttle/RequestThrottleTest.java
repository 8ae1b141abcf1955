package org.partita.server.http.throttle;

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

class RequestThrottleTest {
    private static final int MIB = 1 << 20;

    private final Deque<Runnable> rounds = new ArrayDeque<>();
    private final RequestThrottle throttle = new RequestThrottle(512L * MIB, rounds::add);
    private final List<String> begun = new ArrayList<>();
    private final Promise<Void> slow = Promise.promise();

    private ThrottleTicket send(
            String user, RequestClass requestClass, long bytes, Function<ThrottleTicket, Future<Void>> work) {
        ThrottleTicket throttleTicket = throttle.newTicket(user, requestClass);
        throttleTicket
                .reserveBodyMemory(bytes)
                .onSuccess(made -> throttleTicket.serve(bytes, () -> {
                    begun.add(user);
                    return work.apply(throttleTicket);
                }));
        return throttleTicket;
    }

    private void flood(int count, RequestClass requestClass, Function<ThrottleTicket, Future<Void>> work) {
        IntStream.range(0, count).forEach(i -> send("alice", requestClass, 0, work));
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
        flood(1000, RequestClass.READ, throttleTicket -> Future.succeededFuture());
        rounds.remove().run();
        send("bob", RequestClass.READ, 0, throttleTicket -> Future.succeededFuture());
        assertThat(begun).hasSize(2 * RequestClass.READ.maxActive + 1).endsWith("bob");
        runRounds();
        assertThat(begun).hasSize(1001);
    }

    @Test
    void onlyAFullLineRefusesAndOnlyItsOwnKind() {
        flood(
                RequestClass.SUBMIT.maxOpen + (int) RequestThrottle.QUEUE_LIMIT.perUser(),
                RequestClass.SUBMIT,
                throttleTicket -> slow.future());
        assertThatThrownBy(
                        () -> throttle.newTicket("alice", RequestClass.SUBMIT).serve(0, slow::future))
                .hasMessageContaining("you have too many submissions");
        flood(1, RequestClass.CHANGE, throttleTicket -> slow.future());
        assertThat(begun).hasSize(RequestClass.SUBMIT.maxActive + 1);
    }

    @Test
    void waitsUseNoTurnsAndHaveTheirOwnBound() {
        List<Refusal> refused = new ArrayList<>();
        for (int i = 0; i <= RequestThrottle.LONG_POLL_LIMIT.perUser(); i++) {
            ThrottleTicket throttleTicket = throttle.newTicket("alice", RequestClass.READ);
            throttleTicket
                    .serve(0, () -> {
                        throttleTicket.beginLongPoll();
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
        flood(1, RequestClass.READ, throttleTicket -> Future.succeededFuture());
        assertThat(begun).hasSize(1);
    }

    @Test
    void readersWhoStallHoldPlacesButNoTurns() {
        flood(
                1000,
                RequestClass.READ,
                throttleTicket -> throttleTicket.inTurn(Future::succeededFuture).compose(page -> slow.future()));
        runRounds();
        assertThat(begun).hasSize(RequestClass.READ.maxOpen);
    }

    @Test
    void hangingUpDropsARequestOnlyBeforeItHasBegun() {
        for (int i = 0; i < 1000; i++) {
            send("alice", RequestClass.CHANGE, 100, throttleTicket -> slow.future())
                    .abandon();
            runRounds();
        }
        slow.complete();
        runRounds();
        assertThat(begun).hasSize(RequestClass.CHANGE.maxActive);
    }

    @Test
    void largeBodiesWaitUnreadAndSmallOnesPass() {
        Stream.of("alice", "alice", "alice", "bob")
                .forEach(user -> send(user, RequestClass.SUBMIT, 22 * MIB, throttleTicket -> slow.future()));
        send("carol", RequestClass.SUBMIT, 2000, throttleTicket -> slow.future());
        assertThat(begun).containsExactly("alice", "carol");
        slow.complete();
        assertThat(begun).containsExactly("alice", "carol", "bob", "alice", "alice");
    }
}
