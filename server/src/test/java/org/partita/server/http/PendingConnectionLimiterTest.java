package org.partita.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.partita.core.link.VertxFactory;

class PendingConnectionLimiterTest {
    private static final String BEGUN = "GET / HTTP/1.1\r\nHost: x\r\nLong: ";

    private final Vertx vertx = VertxFactory.create();
    private final PendingConnectionLimiter pendingConnectionLimiter = new PendingConnectionLimiter(3, 5000);
    private final AtomicInteger received = new AtomicInteger();
    private final AtomicInteger heard = new AtomicInteger();
    private final List<Socket> sockets = new ArrayList<>();
    private final int port = vertx.createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
            .connectionHandler(connection -> {
                pendingConnectionLimiter.register(connection);
                received.incrementAndGet();
            })
            .webSocketHandler(link -> link.textMessageHandler(text -> heard.incrementAndGet()))
            .requestHandler(request ->
                    request.end().onSuccess(read -> request.response().end("!")))
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        vertx.close().await();
    }

    @Test
    void tooManySilentConnectionsCostTheOldestItsPlace() throws IOException {
        Socket served = connect();
        assertThat(isAnswered(served, BEGUN + "\r\n\r\n")).isTrue();
        List<Socket> silent = List.of(connect(), connect(), connect(), connect());
        assertThat(isAnswered(silent.get(0), "")).isFalse();
        assertThat(isAnswered(silent.get(1), BEGUN + "\r\n\r\n")).isTrue();
        assertThat(isAnswered(served, BEGUN + "\r\n\r\n")).isTrue();
    }

    @Test
    void unfinishedHeadersCountInALaterRequestTooAndBodiesDoNot() throws IOException {
        Socket first = connect();
        assertThat(isAnswered(
                        first, "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 200000\r\n\r\n" + "x".repeat(200_000)))
                .isTrue();
        assertThat(isAnswered(first, BEGUN + "x".repeat(6000))).isFalse();
        assertThat(isAnswered(connect(), BEGUN + "x".repeat(4000) + "\r\n\r\n")).isTrue();
    }

    @Test
    void aLinksMessagesDoNotAddUp() {
        WebSocketClient client = vertx.createWebSocketClient();
        WebSocket link = client.connect(port, "127.0.0.1", "/").await();
        for (int sent = 1; sent <= 10; sent++) {
            link.writeTextMessage("x".repeat(1000)).await();
            await().pollInterval(Duration.ofMillis(5)).until(heard::get, Integer.valueOf(sent)::equals);
        }
        assertThat(link.isClosed()).isFalse();
        client.close().await();
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(30_000);
        sockets.add(socket);
        await().pollInterval(Duration.ofMillis(5)).until(() -> received.get() == sockets.size());
        return socket;
    }

    /** Returns false if the server aborted the connection. */
    private static boolean isAnswered(Socket socket, String sent) throws IOException {
        socket.getOutputStream().write(sent.getBytes(UTF_8));
        int last;
        do {
            last = socket.getInputStream().read();
        } while (last >= 0 && last != '!');
        return last == '!';
    }
}
