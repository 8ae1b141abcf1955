package org.partita.mom;

import static org.awaitility.Awaitility.await;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.job.RunId;
import org.partita.core.link.EpochFence;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.MessageChannel;
import org.partita.core.link.VertxFactory;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/** The server's end of a mom's link. It sends what a test tells it to, and records the messages that it receives. */
final class FakeMomServer implements AutoCloseable {
    static final String CREDENTIAL = "secret";

    private final Vertx vertx = VertxFactory.create();
    private final Context loop = vertx.getOrCreateContext();
    private final List<FromMom> received = new CopyOnWriteArrayList<>();

    private MessageChannel<FromMom, ToMom> channel;

    FakeMomServer(Home home) {
        new LocalSocket(home.serverSocket())
                .listen(vertx.createHttpServer().requestHandler(this::upgrade)::listen)
                .await();
    }

    static <T> T eventually(Callable<Optional<T>> probe) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(probe, Optional::isPresent)
                .orElseThrow();
    }

    void send(ToMom order) {
        loop.runOnContext(none -> channel.send(order));
    }

    void disconnect() {
        loop.runOnContext(none -> channel.close());
    }

    <T extends FromMom> List<T> received(Class<T> type) {
        return received.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Runs an action and waits for the next Hello. */
    FromMom.Hello awaitHelloAfter(Runnable action) {
        int before = received(FromMom.Hello.class).size();
        action.run();
        return eventually(
                () -> received(FromMom.Hello.class).stream().skip(before).findFirst());
    }

    /** Waits for a run's end, whether it arrives as its own message or in a Hello. */
    FromMom.Ended awaitEnd(RunId run) {
        return eventually(() -> Stream.concat(
                        received(FromMom.Ended.class).stream(),
                        received(FromMom.Hello.class).stream().flatMap(hello -> hello.ended().stream()))
                .filter(end -> end.run().equals(run))
                .findFirst());
    }

    FromMom.UsageSample awaitSample(RunId run) {
        return eventually(() -> received(FromMom.Progress.class).stream()
                .flatMap(progress -> progress.samples().stream())
                .filter(sample -> sample.run().equals(run))
                .findFirst());
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void upgrade(HttpServerRequest request) {
        request.response().putHeader(FormatVersion.LINK_HEADER, String.valueOf(FormatVersion.LINK.current()));
        request.toWebSocket().onSuccess(this::accept);
    }

    private void accept(ServerWebSocket socket) {
        if (socket.path().equals(Api.MOM_LINK)
                && ("Bearer " + CREDENTIAL).equals(socket.headers().get(HttpHeaders.AUTHORIZATION))) {
            channel = new MessageChannel<>(vertx, socket, FromMom.class, EpochFence.forServer(() -> 1));
            channel.onMessage(received::add);
        } else {
            socket.close();
        }
    }
}
