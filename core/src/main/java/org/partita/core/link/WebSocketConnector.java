package org.partita.core.link;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.UpgradeRejectedException;
import io.vertx.core.http.WebSocket;
import java.io.UncheckedIOException;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.json.Json;

/** Opens WebSockets to a server, with this host's credential. */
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
        return VertxInternals.upgradeToWebSocket(
                        vertx.getOrCreateContext(), connection, uri, headers, HANDSHAKE_TIMEOUT_MILLIS)
                .recover(failure -> Future.failedFuture(withServerReason(failure)))
                .map(opened -> {
                    FormatVersion.LINK.requireSupported(opened.headers().get(FormatVersion.LINK_HEADER), "it");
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
