package org.partita.server.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ClusterEvent;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.server.state.writer.Writer;

/** Uses real sockets on one event loop, and a fake event table with an event of 1 kB at each revision. */
class EventSubscriberTest {
    private static final String KILOBYTE = "x".repeat(1000);

    private final Vertx vertx = Vertx.vertx();
    private final Context loop = vertx.getOrCreateContext();
    private final AtomicLong latest = new AtomicLong();
    private final AtomicLong connections = new AtomicLong();
    private final AtomicLong queries = new AtomicLong();
    private final EventFeed feed = new EventFeed(vertx, this::read, latest::get);
    private final List<Served> served = new CopyOnWriteArrayList<>();
    private final List<Socket> sockets = new ArrayList<>();
    private volatile Refusal failure;
    private int port;

    /** A connected subscriber, with the number of events that were written to its socket. */
    private record Served(EventSubscriber eventSubscriber, AtomicLong sent, Future<Void> end) {}

    @BeforeEach
    void listen() {
        port = onLoop(() -> vertx.createHttpServer()
                        .connectionHandler(connection -> {
                            connections.incrementAndGet();
                            connection.closeHandler(closed -> connections.decrementAndGet());
                        })
                        .requestHandler(request -> {
                            AtomicLong sent = new AtomicLong();
                            EventSubscriber eventSubscriber = new EventSubscriber(
                                    feed,
                                    request,
                                    Long.parseLong(request.getParam("after")),
                                    () -> event -> sent.incrementAndGet() > 0);
                            served.add(new Served(eventSubscriber, sent, eventSubscriber.start()));
                        })
                        .listen(0, "127.0.0.1"))
                .await()
                .actualPort();
    }

    @AfterEach
    void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        vertx.close().await();
    }

    @Test
    void aReaderThatStallsIsSentNoMoreThanItsSocketHoldsAndDelaysNobody() throws IOException {
        BufferedReader stalled = connect(0);
        BufferedReader eager = connect(0);
        commit(50_000);

        readUpTo(eager, 0, 50_000);
        assertThat(served.get(0).sent().get()).isBetween(1L, 10_000L);

        readUpTo(stalled, 0, 50_000);
    }

    @Test
    void oneThatStaysStalledIsDropped() throws IOException {
        connect(0);
        commit(1_000_000);

        await().pollInterval(Duration.ofMillis(20))
                .until(() -> onLoop(() -> {
                    served.get(0).eventSubscriber().heartbeat();
                    return served.get(0).end().succeeded();
                }));
        assertThat(served.get(0).sent().get()).isLessThan(10_000);
        await().until(() -> connections.get() == 0);
    }

    @Test
    void oneThatHasVanishedCausesNoQuery() throws IOException {
        connect(0);
        sockets.get(0).close();
        await().until(() -> served.get(0).end().succeeded());

        commit(100);
        assertThat(queries).hasValue(0);
    }

    @Test
    void readersShareAQuery() throws IOException {
        List<BufferedReader> readers = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            readers.add(connect(0));
        }
        commit(3);

        for (BufferedReader reader : readers) {
            readUpTo(reader, 0, 3);
        }
        assertThat(queries).hasValue(1);
    }

    @Test
    void aStreamOutlastsAnAbsentDatabaseButNotTheLossOfItsEvents() throws IOException {
        BufferedReader reader = connect(0);
        failure = Writer.databaseUnavailable();
        commit(2);
        await().until(() -> queries.get() == 1);
        onLoop(() -> true);
        failure = null;
        loop.runOnContext(now -> served.get(0).eventSubscriber().heartbeat());
        readUpTo(reader, 0, 2);

        failure = ErrorCode.REVISION_GONE.refusal();
        commit(3);
        assertThat(reader.lines()
                        .dropWhile(line -> !line.equals("event: problem"))
                        .skip(1)
                        .findFirst()
                        .orElseThrow())
                .contains("\"status\":410");
    }

    private Future<EventLogReader.Page> read(long after, long upTo) {
        queries.incrementAndGet();
        if (failure != null) {
            return Future.failedFuture(failure);
        }
        long reach = Math.min(upTo, after + 50);
        List<EventLogReader.OwnedEvent> events = LongStream.rangeClosed(after + 1, reach)
                .mapToObj(revision -> new EventLogReader.OwnedEvent(
                        new ClusterEvent(revision, 0, "node", KILOBYTE, "changed", null, false, null), null))
                .toList();
        return Future.future(page -> loop.runOnContext(later -> page.complete(new EventLogReader.Page(events, reach))));
    }

    private void commit(long revision) {
        onLoop(() -> {
            latest.set(revision);
            feed.onCommitted(List.of());
            return true;
        });
    }

    /** HTTP/1.0 has no chunks. */
    private BufferedReader connect(long after) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setSoTimeout(30_000);
        socket.setReceiveBufferSize(64 << 10);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.getOutputStream().write(("GET /?after=" + after + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
        BufferedReader reader = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(reader.lines().anyMatch(("id: " + after)::equals)).isTrue();
        onLoop(() -> true);
        return reader;
    }

    private static void readUpTo(BufferedReader reader, long after, long last) {
        Iterator<String> data =
                reader.lines().filter(line -> line.startsWith("data: ")).iterator();
        for (long revision = after + 1; revision <= last; revision++) {
            assertThat(data.next()).startsWith("data: {\"revision\":" + revision + ",");
        }
    }

    private <T> T onLoop(Supplier<T> work) {
        return Future.<T>future(done -> loop.runOnContext(now -> done.complete(work.get())))
                .await();
    }
}
