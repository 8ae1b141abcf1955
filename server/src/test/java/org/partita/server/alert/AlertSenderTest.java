package org.partita.server.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.mail.Mail;
import org.partita.server.StateMachineFixture;

class AlertSenderTest {
    private static final Alert ALERT = new Alert(
            AlertKind.NODE_DOWN,
            Alert.Severity.WARNING,
            5,
            "Nodes are down: a",
            "Start it.",
            1,
            List.of(new Alert.Case("a", "\"gone\"")));

    private final Vertx vertx = Vertx.vertx();
    private final StateMachineFixture server = new StateMachineFixture();
    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final List<Mail> mails = new ArrayList<>();
    private final AlertSender alertSender =
            new AlertSender(vertx, () -> server.view().server(), mails::add, metrics);
    private final List<String> posts = Collections.synchronizedList(new ArrayList<>());

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void aPostThatFailsIsRepeatedBeforeTheNext() {
        listen(1);
        alertSender.accept(new AlertMessage(AlertMessage.State.RAISED, ALERT));
        alertSender.accept(new AlertMessage(AlertMessage.State.ENDED, ALERT));
        await().atMost(Duration.ofMinutes(1)).until(() -> count("sent") == 2);
        assertThat(posts).hasSize(3).allMatch(post -> post.startsWith("/hook?key=1 Basic bWU6YUBiK2M= {"));
        assertThat(posts.get(1))
                .contains("\"text\":\"Partita srv WARNING: Nodes are down: a\"", "\"state\":\"RAISED\"");
        assertThat(posts.get(2)).contains("\"state\":\"ENDED\"");
    }

    @Test
    void aRestoredCopyTellsNobody() {
        listen(0);
        server.qmgr("set server default restored_copy=true");
        alertSender.accept(new AlertMessage(AlertMessage.State.RAISED, ALERT));
        assertThat(mails).isEmpty();

        server.qmgr("set server default restored_copy=false");
        alertSender.accept(new AlertMessage(AlertMessage.State.ENDED, ALERT));

        await().atMost(Duration.ofMinutes(1)).until(() -> count("sent") > 0);
        assertThat(posts).singleElement().asString().contains("ENDED");
    }

    @Test
    void aWebhookThatKeepsFailingIsCountedAndMailStillGoes() {
        listen(Integer.MAX_VALUE);
        server.qmgr("set server default alert_mail_to=ops@example.org");
        alertSender.accept(new AlertMessage(AlertMessage.State.RAISED, ALERT));
        await().atMost(Duration.ofMinutes(1)).until(() -> count("failed") == 1);
        assertThat(posts).hasSize(3);
        assertThat(mails)
                .containsExactly(new Mail(
                        List.of("ops@example.org"),
                        "Partita srv WARNING: Nodes are down: a",
                        List.of("a: \"gone\"", "", "Start it.")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost/hook",
                "ftp://localhost/",
                "http://",
                "http://localhost:99999/",
                "http://a:%zz@localhost/",
                "http://localhost/a#b"
            })
    void aBadUrlIsRefused(String url) {
        assertThat(StateMachineFixture.refusal(() -> server.qmgr("set server default alert_webhook=" + url))
                        .hint())
                .contains("expected http[s]://");
    }

    private void listen(int failures) {
        HttpServer hook = vertx.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(body -> {
                    posts.add(request.uri() + " " + request.getHeader("Authorization") + " " + body);
                    request.response()
                            .setStatusCode(posts.size() <= failures ? 500 : 200)
                            .end("ok");
                }))
                .listen(0, "127.0.0.1")
                .await();
        server.qmgr(
                "set server default alert_webhook=HTTP://me:a%40b+c@127.0.0.1:" + hook.actualPort() + "/hook?key=1");
    }

    private double count(String outcome) {
        return metrics.counter("partita.webhooks", "outcome", outcome).count();
    }
}
