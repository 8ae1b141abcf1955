package org.partita.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.http.WebSocketFrame;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

class MessageChannelTest {
    /** The handlers that the channel has set on its timer and socket, by the name of the method that set them. */
    private final Map<String, Handler<Object>> handlers = new HashMap<>();

    private final List<String> calls = new ArrayList<>();
    private Buffer written;
    private Future<Void> outcome = Future.succeededFuture();

    private final MessageChannel<ToSched, FromSched> channel = new MessageChannel<>(
            recording(Vertx.class), recording(WebSocketBase.class), ToSched.class, EpochFence.forClient());

    @Test
    void aPeerIsGivenUpAfterSevenSilentRounds() {
        tick(7);
        hear(true);
        tick(7);
        assertThat(channel.isOpen()).isTrue();

        tick(1);

        assertThat(channel.isOpen()).isFalse();
    }

    @Test
    void onlyAPeerThatHasBeenSilentIsPinged() {
        tick(1);
        hear(true);
        tick(1);
        assertThat(calls).doesNotContain("writePing");

        tick(1);

        assertThat(calls).containsOnlyOnce("writePing");
    }

    @Test
    void aPeerInTheMiddleOfALongMessageIsPingedToo() {
        hear(false);
        tick(1);
        assertThat(calls).containsOnlyOnce("writePing");
    }

    @Test
    void theMessagesOfOneTurnTravelTogetherAndEachGoesToTheHandlerOfItsTime() {
        MessageChannel<FromSched, ToSched> other = new MessageChannel<>(
                recording(Vertx.class), recording(WebSocketBase.class), FromSched.class, EpochFence.forClient());
        List<FromSched> afterHello = new ArrayList<>();
        other.onMessage(hello -> other.onMessage(afterHello::add));

        channel.send(new FromSched.Hello("s"));
        channel.send(new FromSched.PassCompleted(1));
        channel.send(new FromSched.PassCompleted(2));
        handlers.get("runOnContext").handle(null);
        handlers.get("binaryMessageHandler").handle(written);

        assertThat(calls).containsOnlyOnce("writeBinaryMessage");
        assertThat(afterHello).containsExactly(new FromSched.PassCompleted(1), new FromSched.PassCompleted(2));
    }

    @Test
    void whatIsSentJustBeforeTheCloseStillGoes() {
        channel.send(new FromSched.PassCompleted(1));
        channel.close();

        assertThat(calls).containsSubsequence("writeBinaryMessage", "close");
    }

    @Test
    void writingRestsUntilThePeerHasRead() {
        Promise<Void> read = Promise.promise();
        outcome = read.future();
        channel.send(new FromSched.Hello("x".repeat(2 << 20)));
        channel.send(new FromSched.PassCompleted(1));
        handlers.remove("runOnContext").handle(null);
        assertThat(calls).containsOnlyOnce("writeBinaryMessage");

        Future<Void> flushed = channel.flushed();
        read.complete();
        assertThat(flushed.isComplete()).isFalse();
        handlers.get("runOnContext").handle(null);

        assertThat(written.toString()).contains("Passed").doesNotContain("Hello");
        assertThat(flushed.succeeded()).isTrue();
    }

    private void hear(boolean isFinal) {
        handlers.get("frameHandler").handle(WebSocketFrame.binaryFrame(Buffer.buffer(), isFinal));
    }

    private void tick(int times) {
        IntStream.range(0, times).forEach(i -> handlers.get("setPeriodic").handle(0L));
    }

    @SuppressWarnings("unchecked") // The test passes each handler an argument of the right type.
    private <T> T recording(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            if (args != null && args[args.length - 1] instanceof Handler<?> handler) {
                handlers.put(method.getName(), (Handler<Object>) handler);
            }
            calls.add(method.getName());
            if (method.getName().equals("writeBinaryMessage")) {
                written = (Buffer) args[0];
                return outcome;
            }
            return method.getReturnType() == Context.class
                    ? recording(Context.class)
                    : Map.of(long.class, 0L, boolean.class, true).get(method.getReturnType());
        }));
    }
}
