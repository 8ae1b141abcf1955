package org.partita.core.link;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.UpgradeRejectedException;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketVersion;
import io.vertx.core.http.impl.UnpooledHttpClientConnection;
import io.vertx.core.http.impl.http1.Http1ClientConnection;
import io.vertx.core.internal.ContextInternal;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.partita.core.api.Problem;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.home.Versioned;
import org.partita.core.json.Json;

/**
 * Opens WebSockets to a server, with this host's credential. Vert.x's WebSocketClient ignores a Unix address and dials TCP, so this
 * upgrades a plain connection with the internal call that the client itself makes.
 */
final class Dialler {
    private static final long HANDSHAKE_MILLIS = 5000;

    private final Vertx vertx;
    private final HttpClientAgent client;

    private final String uri;
    private final MultiMap headers;

    Dialler(Vertx vertx, Home home, String route) {
        this.vertx = vertx;
        // Vert.x would take the host of a relative one from the address, which has none.
        uri = "http://localhost" + route;
        client = vertx.createHttpClient(new HttpClientOptions().setConnectTimeout((int) HANDSHAKE_MILLIS));

        headers = HttpHeaders.set(HttpHeaders.AUTHORIZATION, "Bearer " + home.readCredential())
                .set(Versioned.LINK_HEADER, String.valueOf(Versioned.LINK.current()));
    }

    /** The socket comes paused. */
    Future<WebSocket> dial(Way way) {
        return client.connect(way.options().setConnectTimeout(HANDSHAKE_MILLIS)).compose(this::upgrade);
    }

    private Future<WebSocket> upgrade(HttpClientConnection connection) {
        ContextInternal loop = (ContextInternal) vertx.getOrCreateContext();
        WebSocketClientOptions options = new WebSocketClientOptions().setMaxMessageSize(Channel.LARGEST_MESSAGE_BYTES);
        Promise<WebSocket> socket = loop.promise();
        ((Http1ClientConnection) ((UnpooledHttpClientConnection) connection).unwrap())
                .toWebSocket(
                        loop,
                        uri,
                        headers,
                        /* allowOriginHeader= */ false,
                        options,
                        WebSocketVersion.V13,
                        List.of(),
                        HANDSHAKE_MILLIS,
                        /* registerWriteHandlers= */ false,
                        options.getMaxFrameSize(),
                        socket);
        return socket.future()
                .recover(failure -> Future.failedFuture(explained(failure)))
                .map(opened -> {
                    Versioned.LINK.require(
                            Objects.requireNonNullElse(opened.headers().get(Versioned.LINK_HEADER), "1"), "it");
                    return opened;
                })
                .onFailure(refused -> connection.close());
    }

    /** A server's refusal says why. */
    private static Throwable explained(Throwable failure) {
        try {
            return failure instanceof UpgradeRejectedException rejected && rejected.getBody() != null
                    ? new Fatal(
                            Json.answer(rejected.getBody().getBytes(), Problem.class)
                                    .why(),
                            failure)
                    : failure;
        } catch (UncheckedIOException notOurs) {
            return failure;
        }
    }
}
