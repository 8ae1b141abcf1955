package org.partita.server.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.MessageChannel;
import org.partita.core.link.PortGuard;
import org.partita.server.os.ListenAddresses;

/** Serves the routes on the server's Unix socket and on its port: with TLS if it has certificates, and otherwise on loopback only. */
public final class RestServer {
    private static final int MAX_REQUEST_LINE_BYTES = 64 << 10;

    /** The limit is large because the headers list all of the caller's groups. */
    private static final int MAX_HEADER_BYTES = 1 << 20;

    /** Issues the server's certificate for an address. Each is valid for the given lifetime. */
    public record Certificates(Function<String, KeyCertOptions> issuer, Duration lifetime) {}

    private final Vertx vertx;
    private final Router router;
    private final PendingConnectionLimiter limiter = new PendingConnectionLimiter();
    private final HttpServerOptions options = new HttpServerOptions()
            .setHttp2ClearTextEnabled(false)
            .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxWebSocketMessageSize(MessageChannel.MAX_MESSAGE_BYTES)
            .setPerMessageWebSocketCompressionSupported(false)
            .setPerFrameWebSocketCompressionSupported(false);

    public RestServer(Vertx vertx, RestRouteRegistry routes, StandbyGuard standbyGuard) {
        this.vertx = vertx;
        router = standbyGuard.install(routes.router(vertx));
    }

    /** The Unix socket is opened first, because 'partita up' takes a response on the port to mean that commands work. */
    public Future<?> listen(PbsConf conf, @Nullable Certificates certificates) {
        String address = conf.url().getHost().replaceAll("[\\[\\]]", "");
        int port = conf.url().getPort();
        return new LocalSocket(conf.home().serverSocket())
                .listen(newServer(options)::listen)
                .compose(local -> certificates == null
                        ? listenOnLoopback(address, port)
                        : listenWithTls(address, port, certificates));
    }

    private Future<HttpServer> listenOnLoopback(String address, int port) {
        if (!address.matches("127(\\.\\d+){3}|::1")) {
            throw new FatalException(
                    "will not listen on " + address + " without TLS; set the cluster up with 'partita init'");
        }
        try {
            PortGuard.requireNoListener(address, port);
        } catch (IOException e) {
            return Future.failedFuture(e);
        }
        return newServer(options).listen(port, address);
    }

    private Future<HttpServer> listenWithTls(String address, int port, Certificates certificates) {
        HttpServerOptions secure = new HttpServerOptions(options)
                .setSsl(true)
                .setUseAlpn(false)
                .setKeyCertOptions(certificates.issuer().apply(address));
        return newServer(secure)
                .listen(port, ListenAddresses.bindAddressFor(address))
                .onSuccess(listening -> vertx.setPeriodic(
                        certificates.lifetime().dividedBy(4).toMillis(),
                        id -> listening.updateSSLOptions(new ServerSSLOptions(secure.getSslOptions())
                                .setKeyCertOptions(certificates.issuer().apply(address)))));
    }

    private HttpServer newServer(HttpServerOptions chosen) {
        return vertx.createHttpServer(chosen)
                .connectionHandler(limiter::register)
                .requestHandler(router)
                .invalidRequestHandler(HttpErrorHandler::handleInvalidRequest);
    }
}
