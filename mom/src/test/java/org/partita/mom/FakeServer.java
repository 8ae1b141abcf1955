package org.partita.mom;

import static org.awaitility.Awaitility.await;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.ServerWebSocket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.core.job.RunId;
import org.partita.core.link.Channel;
import org.partita.core.link.Epoch;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.Loops;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/** The server's end of a mom's link. It sends what a test tells it to and keeps what it hears. */
final class FakeServer implements AutoCloseable {
    static final String CREDENTIAL = "secret";

    private final Vertx vertx = Loops.create();
    private final Context loop = vertx.getOrCreateContext();
    private final List<FromMom> heard = new CopyOnWriteArrayList<>();

    private Channel<FromMom, ToMom> channel;

    FakeServer(Home home) {
        new LocalSocket(home.serverSocket())
                .listen(vertx.createHttpServer().webSocketHandler(this::accept)::listen)
                .await();
    }

    static <T> T eventually(Callable<Optional<T>> look) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(look, Optional::isPresent)
                .orElseThrow();
    }

    void send(ToMom order) {
        loop.runOnContext(none -> channel.send(order));
    }

    void hangUp() {
        loop.runOnContext(none -> channel.close());
    }

    <T extends FromMom> List<T> heard(Class<T> type) {
        return heard.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** The Hello that follows an action. */
    FromMom.Hello helloAfter(Runnable action) {
        int before = heard(FromMom.Hello.class).size();
        action.run();
        return eventually(() -> heard(FromMom.Hello.class).stream().skip(before).findFirst());
    }

    /** A run's end, whether it came by itself or in a Hello. */
    FromMom.Ended ended(RunId run) {
        return eventually(() -> Stream.concat(
                        heard(FromMom.Ended.class).stream(),
                        heard(FromMom.Hello.class).stream().flatMap(hello -> hello.ended().stream()))
                .filter(end -> end.run().equals(run))
                .findFirst());
    }

    FromMom.Sample sample(RunId run) {
        return eventually(() -> heard(FromMom.Progress.class).stream()
                .flatMap(progress -> progress.samples().stream())
                .filter(sample -> sample.run().equals(run))
                .findFirst());
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void accept(ServerWebSocket socket) {
        if (socket.path().equals(Api.MOM_LINK)
                && ("Bearer " + CREDENTIAL).equals(socket.headers().get(HttpHeaders.AUTHORIZATION))) {
            channel = new Channel<>(vertx, socket, FromMom.class, Epoch.leading(() -> 1));
            channel.onMessage(heard::add);
        } else {
            socket.close();
        }
    }
}
