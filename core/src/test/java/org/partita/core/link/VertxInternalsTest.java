package org.partita.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.socket.nio.NioChannelOption;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import jdk.net.UnixDomainPrincipal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class VertxInternalsTest {
    private final Vertx vertx = Vertx.builder()
            .with(VertxFactory.options())
            .withTransport(new VertxInternals.ReusePortTransport())
            .build();

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void aServerListensOnAPortThatAGuardHasBound() throws IOException {
        try (SocketChannel guard = SocketChannel.open()) {
            guard.setOption(StandardSocketOptions.SO_REUSEPORT, true)
                    .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            int port = guard.socket().getLocalPort();

            assertThat(vertx.createHttpServer()
                            .requestHandler(request -> request.response().end())
                            .listen(port, "127.0.0.1")
                            .await()
                            .actualPort())
                    .isEqualTo(port);
        }
    }

    @Test
    void aUnixSocketsChannelNamesTheUserAtItsOtherEnd(@TempDir Path directory) throws IOException {
        Path path = directory.resolve("socket");
        Promise<UnixDomainPrincipal> peer = Promise.promise();
        vertx.createNetServer()
                .connectHandler(socket -> peer.complete(VertxInternals.nettyContextOf(socket)
                        .channel()
                        .config()
                        .getOption(NioChannelOption.of(ExtendedSocketOptions.SO_PEERCRED))))
                .listen(SocketAddress.domainSocketAddress(path.toString()))
                .await();

        SocketChannel.open(UnixDomainSocketAddress.of(path)).close();

        assertThat(peer.future().await().user()).isEqualTo(Files.getOwner(directory));
    }

    @Test
    void aConnectionToAUnixSocketHasTheKnownHandlersAndBecomesAWebSocket(@TempDir Path directory) {
        SocketAddress address = SocketAddress.domainSocketAddress(directory + "/socket");
        Promise<List<String>> handlers = Promise.promise();
        Promise<String> received = Promise.promise();
        vertx.createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
                .connectionHandler(connection -> handlers.complete(
                        VertxInternals.nettyContextOf(connection).pipeline().names()))
                .webSocketHandler(socket -> socket.textMessageHandler(
                        text -> received.complete(socket.headers().get("Name") + " says " + text)))
                .listen(address)
                .await();
        HttpClientAgent client = vertx.createHttpClient();

        client.connect(new ServerEndpoint.UnixSocket(Path.of(address.path())).requestOptions())
                .compose(connection -> VertxInternals.upgradeToWebSocket(
                        vertx.getOrCreateContext(),
                        connection,
                        "http://localhost/",
                        HttpHeaders.set("Name", "mom"),
                        60_000))
                .compose(socket -> socket.writeTextMessage("hello"))
                .await();

        assertThat(received.future().await()).isEqualTo("mom says hello");
        assertThat(handlers.future().await()).contains("httpDecoder", "handler");
    }
}
