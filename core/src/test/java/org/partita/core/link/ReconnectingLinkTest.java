package org.partita.core.link;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.api.Api;
import org.partita.core.fixture.FakeLinkServer;
import org.partita.core.home.Home;
import org.partita.core.home.LogSetup;
import org.partita.core.home.PbsConf;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

class ReconnectingLinkTest {
    private static final FromSched HELLO = new FromSched.Hello("s1");
    private static final ToSched UNBEARABLE = new ToSched.Dismissed("the listener throws at this");

    private final FakeLinkServer<FromSched, ToSched> server = new FakeLinkServer<>(FromSched.class);
    private final Vertx vertx = VertxFactory.create();
    private final Context loop = vertx.getOrCreateContext();
    private ReconnectingLink<ToSched, FromSched> link;
    private Home home;
    private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

    @BeforeAll
    static void quiet() {
        LogSetup.disable();
    }

    @BeforeEach
    void listen(@TempDir Path root) throws IOException {
        home = new Home(root);
        server.listen(home);
        link = new ReconnectingLink<>(
                vertx,
                new PbsConf(root, "srv", new Home(root), root, URI.create("http://127.0.0.1:0")),
                Api.SCHED_LINK,
                ToSched.class);
    }

    @AfterEach
    void stop() {
        vertx.close().await();
        server.close();
    }

    @Test
    void messagesOfAnySizeArriveInOrder() throws InterruptedException {
        start();
        awaitConnection();
        List<ToSched> messages = List.of(new ToSched.Dismissed("é".repeat(2 << 20)), verdict(1), verdict(2));

        messages.forEach(server::send);

        assertThat(List.of(next(), next(), next())).isEqualTo(messages);
    }

    @Test
    void itKeepsDiallingAndDropsWhatIsSentMeanwhile() throws InterruptedException {
        start();
        awaitConnection();
        server.setRefusing(true);
        server.disconnect();
        assertThat(next()).isEqualTo("disconnected");
        loop.runOnContext(none -> link.send(new FromSched.Hello("stale")));
        await().atMost(Duration.ofMinutes(1)).until(() -> server.refusalCount() >= 2);

        server.setRefusing(false);

        awaitConnection();
    }

    @Test
    void aServerThatHasBeenReplacedIsNotObeyed() throws InterruptedException {
        server.setEpoch(5);
        start();
        awaitConnection();
        server.send(verdict(1));
        assertThat(next()).isEqualTo(verdict(1));

        server.setEpoch(4);
        server.send(verdict(2));
        assertThat(next()).isEqualTo("disconnected");

        assertThat(List.of(next(), next()))
                .as("that server hangs up on a later epoch")
                .containsExactly("connected", "disconnected");
    }

    @Test
    void aServerThatSpeaksALaterProtocolOrGivesNoneIsRefused() {
        server.setProtocol("99");
        WebSocketConnector webSocketConnector = new WebSocketConnector(vertx, home, Api.SCHED_LINK);
        assertThatThrownBy(() -> webSocketConnector
                        .connect(new ServerEndpoint.UnixSocket(home.serverSocket()))
                        .await())
                .hasMessageContaining("has link protocol 99");
        server.setProtocol(null);
        assertThatThrownBy(() -> webSocketConnector
                        .connect(new ServerEndpoint.UnixSocket(home.serverSocket()))
                        .await())
                .hasMessageContaining("does not give its link protocol");
        server.setRefusing(true);
        assertThatThrownBy(() -> webSocketConnector
                        .connect(new ServerEndpoint.UnixSocket(home.serverSocket()))
                        .await())
                .as("a server's own reason is passed on")
                .hasMessageContaining("as it was told");
    }

    @Test
    void aMessageThatCannotBeHandledLeadsToAFreshStart() throws InterruptedException {
        start();
        awaitConnection();

        server.send(UNBEARABLE);

        assertThat(next()).isEqualTo("disconnected");
        awaitConnection();
    }

    private void start() {
        loop.runOnContext(none -> link.start(new ReconnectingLink.Listener<>() {
            @Override
            public void connected() {
                events.add("connected");
                link.send(HELLO);
            }

            @Override
            public void received(ToSched message) {
                if (message.equals(UNBEARABLE)) {
                    throw new IllegalStateException("as intended");
                }
                events.add(message);
            }

            @Override
            public void disconnected() {
                events.add("disconnected");
            }
        }));
    }

    private void awaitConnection() throws InterruptedException {
        assertThat(next()).isEqualTo("connected");
        assertThat(server.awaitMessage()).isEqualTo(HELLO);
    }

    private Object next() throws InterruptedException {
        return requireNonNull(events.poll(1, TimeUnit.MINUTES), "nothing happened");
    }

    private static ToSched verdict(long id) {
        return new ToSched.ProposalResponse(id, List.of());
    }
}
