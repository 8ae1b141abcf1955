package org.partita.server.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.partita.core.api.Alert;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Server;
import org.partita.core.json.Json;
import org.partita.core.json.PinnedFormat;
import org.partita.core.mail.Mail;
import org.partita.core.mail.Mailing;
import org.partita.core.mail.Webhook;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends news of alerts by mail and to the webhook. Alerts are few, which bounds what waits here. */
public final class Herald implements Consumer<Bulletin> {
    private static final Logger LOG = LoggerFactory.getLogger(Herald.class);
    private static final long PATIENCE_MILLIS = 10_000;
    private static final long RETRY_MILLIS = 1000;
    private static final int ATTEMPTS = 3;

    /** What the webhook gets. Chat services show the text. */
    @PinnedFormat("alert/webhook")
    record Post(String text, String server, Bulletin.State state, Alert alert) {}

    private final Vertx vertx;
    private final HttpClient client;
    private final Supplier<Server> server;
    private final Consumer<Mail> post;
    private final Counter sent;
    private final Counter failed;
    private Future<?> latest = Future.succeededFuture();

    public Herald(Vertx vertx, Supplier<Server> server, Consumer<Mail> post, MeterRegistry metrics) {
        this.vertx = vertx;
        this.server = server;
        this.post = post;
        client = vertx.createHttpClient();
        sent = metrics.counter("partita.webhooks", "outcome", "sent");
        failed = metrics.counter("partita.webhooks", "outcome", "failed");
    }

    @Override
    public void accept(Bulletin news) {
        String name = server.get().name();
        Settings settings = server.get().settings();
        if (!RestoredCopy.isLive(settings)) {
            return;
        }
        post.accept(new Mail(settings.list(Mailing.ALERT_TO), news.headline(name), news.lines()));
        settings.find(Mailing.ALERT_WEBHOOK).ifPresent(webhook -> {
            Buffer body = Buffer.buffer(Json.bytes(new Post(news.headline(name), name, news.state(), news.alert())));
            // In order, so that an end never overtakes its alert.
            latest = latest.transform(earlier -> deliver(webhook, body, 1))
                    .onSuccess(done -> sent.increment())
                    .onFailure(failure -> fail(webhook, failure));
        });
    }

    private Future<Void> deliver(Webhook webhook, Buffer body, int attempt) {
        return send(webhook, body)
                .recover(failure -> attempt == ATTEMPTS
                        ? Future.failedFuture(failure)
                        : vertx.timer(RETRY_MILLIS * attempt).compose(rested -> deliver(webhook, body, attempt + 1)));
    }

    private Future<Void> send(Webhook webhook, Buffer body) {
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setSsl(webhook.tls())
                .setHost(webhook.host())
                .setPort(webhook.port())
                .setURI(webhook.target())
                .setConnectTimeout(PATIENCE_MILLIS)
                .putHeader(HttpHeaders.CONTENT_TYPE, HttpHeaders.createOptimized("application/json"));
        if (webhook.credentials() != null) {
            String plain = URLDecoder.decode(webhook.credentials().replace("+", "%2B"), UTF_8);
            options.putHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(plain.getBytes(UTF_8)));
        }
        // Vert.x's own timeout would put the path, which is secret, in its message.
        return client.request(options)
                .compose(request -> request.send(body)
                        .timeout(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                        .andThen(answered -> request.connection().close()))
                .compose(response -> response.statusCode() / 100 == 2
                        ? Future.succeededFuture()
                        : Future.failedFuture("it answered with status " + response.statusCode()));
    }

    private void fail(Webhook webhook, Throwable failure) {
        failed.increment();
        LOG.warn(
                "Cannot post an alert to {}: {}",
                webhook.masked(),
                Text.excerpt(String.valueOf(failure.getMessage()), 400));
    }
}
