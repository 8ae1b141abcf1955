package org.partita.server.mail;

import io.vertx.core.Vertx;
import io.vertx.ext.mail.LoginOption;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailConfig;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.MailResult;
import io.vertx.ext.mail.StartTLSOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.partita.core.home.Home;
import org.partita.core.mail.Mail;
import org.partita.core.mail.MailSettings;
import org.partita.core.mail.Mailer;
import org.partita.server.os.SafeFiles;
import org.partita.server.state.ServerIdentity;

/** Sends mail to an SMTP server. A password is sent only over TLS. */
record SmtpTransport(Vertx vertx, Mailer.Smtp server, ServerIdentity serverIdentity, Duration timeout)
        implements MailTransport {
    @Override
    public Map<String, String> deliver(String from, Mail mail) throws IOException, InterruptedException {
        Map<String, String> refused = new HashMap<>();
        List<String> recipients = new ArrayList<>();
        for (String to : mail.to()) {
            if (to.contains(" ")) {
                refused.put(to, "the SMTP client takes no address with a blank");
            } else {
                recipients.add(MailSettings.withDomain(to, serverIdentity.host()));
            }
        }
        if (!recipients.isEmpty()) {
            recipients.removeAll(send(from, List.copyOf(recipients), mail).getRecipients());
            recipients.forEach(to -> refused.put(to, "the mail server refused that address"));
        }
        return refused;
    }

    private MailResult send(String from, List<String> recipients, Mail mail) throws IOException, InterruptedException {
        MailMessage message = new MailMessage()
                .setFrom(MailSettings.withDomain(from, serverIdentity.host()))
                .setTo(recipients)
                .setSubject(mail.subject())
                .addHeader("Auto-Submitted", "auto-generated")
                .setText(mail.body());
        MailClient client = MailClient.create(vertx, config());
        try {
            return client.sendMail(message)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new IOException(e.getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("it took more than " + timeout.toSeconds() + " s", e);
        } finally {
            var unused = client.close();
        }
    }

    private MailConfig config() throws IOException {
        MailConfig config = new MailConfig(server.host(), server.port())
                .setSsl(server.tls())
                .setHostnameVerificationAlgorithm("HTTPS")
                .setOwnHostname(serverIdentity.host())
                .setKeepAlive(false)
                .setAllowRcptErrors(true)
                .setIdleTimeoutUnit(TimeUnit.MILLISECONDS)
                .setIdleTimeout((int) timeout.multipliedBy(2).toMillis());
        if (server.user() == null) {
            // STARTTLS is off without a login, because a site's own relay often offers it with a self-signed
            // certificate.
            return config.setStarttls(StartTLSOptions.DISABLED);
        }
        Path password = new Home(serverIdentity.home()).smtpPasswordFile();
        SafeFiles.removeWorldAccess(password);
        return config.setStarttls(server.tls() ? StartTLSOptions.DISABLED : StartTLSOptions.REQUIRED)
                .setLogin(LoginOption.REQUIRED)
                .setUsername(server.user())
                .setPassword(Files.readString(password).strip());
    }
}
