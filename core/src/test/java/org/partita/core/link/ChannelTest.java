package org.partita.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocketBase;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

class ChannelTest {
    /** The handlers that the channel has set on its timer and socket, by the method that took them. */
    private final Map<String, Handler<Object>> handlers = new HashMap<>();

    private final Channel<ToSched, FromSched> channel =
            new Channel<>(recording(Vertx.class), recording(WebSocketBase.class), ToSched.class, Epoch.following());

    @Test
    void aPeerIsGivenUpAfterSevenPingsInARowWithoutAnAnswer() {
        tick(7);
        handlers.get("pongHandler").handle(null);
        tick(7);
        assertThat(channel.isOpen()).isTrue();

        tick(1);

        assertThat(channel.isOpen()).isFalse();
    }

    private void tick(int times) {
        IntStream.range(0, times).forEach(i -> handlers.get("setPeriodic").handle(0L));
    }

    @SuppressWarnings("unchecked") // The test gives each handler what it takes.
    private <T> T recording(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            if (args != null && args[args.length - 1] instanceof Handler<?> handler) {
                handlers.put(method.getName(), (Handler<Object>) handler);
            }
            return Map.of(long.class, 0L, boolean.class, true).get(method.getReturnType());
        }));
    }
}
