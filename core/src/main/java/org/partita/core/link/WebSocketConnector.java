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
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.json.Json;

/**
 * Opens WebSockets to a server, with this host's credential. Vert.x's WebSocketClient ignores a Unix address and dials TCP, so this
 * upgrades a plain connection with the internal call that the client itself makes.
 */
final class WebSocketConnector {
    private static final long HANDSHAKE_TIMEOUT_MILLIS = 5000;

    private final Vertx vertx;
    private final HttpClientAgent client;

    private final String uri;
    private final MultiMap headers;

    WebSocketConnector(Vertx vertx, Home home, String route) {
        this.vertx = vertx;
        // The URI must be absolute. For a relative one, Vert.x would take the host from the address, and a Unix address
        // has none.
        uri = "http://localhost" + route;
        client = vertx.createHttpClient(new HttpClientOptions().setConnectTimeout((int) HANDSHAKE_TIMEOUT_MILLIS));

        headers = HttpHeaders.set(HttpHeaders.AUTHORIZATION, "Bearer " + home.readCredential())
                .set(FormatVersion.LINK_HEADER, String.valueOf(FormatVersion.LINK.current()));
    }

    /** Opens a WebSocket, which is paused until the caller resumes it. */
    Future<WebSocket> connect(ServerEndpoint endpoint) {
        return client.connect(endpoint.requestOptions().setConnectTimeout(HANDSHAKE_TIMEOUT_MILLIS))
                .compose(this::upgrade);
    }

    private Future<WebSocket> upgrade(HttpClientConnection connection) {
        ContextInternal loop = (ContextInternal) vertx.getOrCreateContext();
        WebSocketClientOptions options =
                new WebSocketClientOptions().setMaxMessageSize(MessageChannel.MAX_MESSAGE_BYTES);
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
                        HANDSHAKE_TIMEOUT_MILLIS,
                        /* registerWriteHandlers= */ false,
                        options.getMaxFrameSize(),
                        socket);
        return socket.future()
                .recover(failure -> Future.failedFuture(withServerReason(failure)))
                .map(opened -> {
                    FormatVersion.LINK.requireSupported(
                            Objects.requireNonNullElse(opened.headers().get(FormatVersion.LINK_HEADER), "1"), "it");
                    return opened;
                })
                .onFailure(refused -> connection.close());
    }

    /** If the server rejected the handshake, returns an exception with the reason from its response. */
    private static Throwable withServerReason(Throwable failure) {
        try {
            return failure instanceof UpgradeRejectedException rejected && rejected.getBody() != null
                    ? new FatalException(
                            Json.readResponse(rejected.getBody().getBytes(), ProblemDetails.class)
                                    .message(),
                            failure)
                    : failure;
        } catch (UncheckedIOException notOurs) {
            return failure;
        }
    }
}
