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
import org.partita.core.mail.MailSettings;
import org.partita.core.mail.WebhookUrl;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends alert messages by mail and to the webhook. The queue of webhook calls has no limit of its own, because alert
 * messages are rare.
 */
public final class AlertSender implements Consumer<AlertMessage> {
    private static final Logger LOG = LoggerFactory.getLogger(AlertSender.class);
    private static final long TIMEOUT_MILLIS = 10_000;
    private static final long RETRY_DELAY_MILLIS = 1000;
    private static final int MAX_ATTEMPTS = 3;

    /** The JSON body that is posted to the webhook. Chat services display the text field. */
    @PinnedFormat("alert/webhook")
    record WebhookBody(String text, String server, AlertMessage.State state, Alert alert) {}

    private final Vertx vertx;
    private final HttpClient client;
    private final Supplier<Server> server;
    private final Consumer<Mail> mailQueue;
    private final Counter sent;
    private final Counter failed;
    private Future<?> lastDelivery = Future.succeededFuture();

    public AlertSender(Vertx vertx, Supplier<Server> server, Consumer<Mail> mailQueue, MeterRegistry metrics) {
        this.vertx = vertx;
        this.server = server;
        this.mailQueue = mailQueue;
        client = vertx.createHttpClient();
        sent = metrics.counter("partita.webhooks", "outcome", "sent");
        failed = metrics.counter("partita.webhooks", "outcome", "failed");
    }

    @Override
    public void accept(AlertMessage message) {
        String name = server.get().name();
        Settings settings = server.get().settings();
        if (!RestoredCopy.isLive(settings)) {
            return;
        }
        mailQueue.accept(new Mail(settings.list(MailSettings.ALERT_TO), message.subject(name), message.lines()));
        settings.find(MailSettings.ALERT_WEBHOOK).ifPresent(webhookUrl -> {
            Buffer body = Buffer.buffer(
                    Json.bytes(new WebhookBody(message.subject(name), name, message.state(), message.alert())));
            // Messages are delivered in order, so that the end of an alert never arrives before its start.
            lastDelivery = lastDelivery
                    .transform(earlier -> sendWithRetry(webhookUrl, body, 1))
                    .onSuccess(done -> sent.increment())
                    .onFailure(failure -> recordFailure(webhookUrl, failure));
        });
    }

    private Future<Void> sendWithRetry(WebhookUrl webhookUrl, Buffer body, int attempt) {
        return send(webhookUrl, body)
                .recover(failure -> attempt == MAX_ATTEMPTS
                        ? Future.failedFuture(failure)
                        : vertx.timer(RETRY_DELAY_MILLIS * attempt)
                                .compose(rested -> sendWithRetry(webhookUrl, body, attempt + 1)));
    }

    private Future<Void> send(WebhookUrl webhookUrl, Buffer body) {
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setSsl(webhookUrl.tls())
                .setHost(webhookUrl.host())
                .setPort(webhookUrl.port())
                .setURI(webhookUrl.target())
                .setConnectTimeout(TIMEOUT_MILLIS)
                .putHeader(HttpHeaders.CONTENT_TYPE, HttpHeaders.createOptimized("application/json"));
        if (webhookUrl.credentials() != null) {
            String plain = URLDecoder.decode(webhookUrl.credentials().replace("+", "%2B"), UTF_8);
            options.putHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(plain.getBytes(UTF_8)));
        }
        // Vert.x's own request timeout is not used, because its error message would contain the path, which is secret.
        return client.request(options)
                .compose(request -> request.send(body)
                        .timeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
                        .andThen(answered -> request.connection().close()))
                .compose(response -> response.statusCode() / 100 == 2
                        ? Future.succeededFuture()
                        : Future.failedFuture("it answered with status " + response.statusCode()));
    }

    private void recordFailure(WebhookUrl webhookUrl, Throwable failure) {
        failed.increment();
        LOG.warn(
                "Cannot post an alert to {}: {}",
                webhookUrl.masked(),
                Text.excerpt(String.valueOf(failure.getMessage()), 400));
    }
}
