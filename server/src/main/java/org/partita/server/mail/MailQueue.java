package org.partita.server.mail;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.AlertKind;
import org.partita.core.attribute.Settings;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.home.Home;
import org.partita.core.mail.Mail;
import org.partita.core.mail.MailSettings;
import org.partita.core.mail.Mailer;
import org.partita.core.process.DaemonThreadPools;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Text;
import org.partita.server.os.SafeFiles;
import org.partita.server.state.ServerIdentity;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Accepts mail from any part of the server without blocking, and sends it on a thread of its own. A failed mail is
 * retried with exponential backoff: each delay equals the mail's age, within bounds, until it is a day old.
 */
public final class MailQueue implements Consumer<Mail> {
    static final int MAX_WAITING = 10_000;
    static final long MAX_AGE_SECONDS = Duration.ofDays(1).toSeconds();

    private static final Logger LOG = LoggerFactory.getLogger(MailQueue.class);
    private static final long MIN_RETRY_DELAY_SECONDS = 5;
    private static final long MAX_RETRY_DELAY_SECONDS = Duration.ofMinutes(30).toSeconds();
    private static final int MAX_LOSSES_KEPT = 100;

    /**
     * A mail, and when it was written. Their numbers give their order.
     *
     * @param removal deletes its row, if it has one
     */
    private record QueuedMail(
            long number, long queuedAt, Mail mail, @Nullable Runnable removal) {
        void finish() {
            if (removal != null) {
                removal.run();
            }
        }
    }

    /** A mail to retry, because it has failed or an earlier server left it in the spool. */
    private record Retry(long due, QueuedMail item, String problem) {}

    private final Vertx vertx;
    private final ServerIdentity serverIdentity;
    private final Supplier<MailSettings> mailing;
    private final LongSupplier clock;
    private final Optional<Mailer> mailerOverride;
    private final MeterRegistry metrics;
    private final Executor thread = DaemonThreadPools.create(1, "mail");
    private final Queue<QueuedMail> untried = new ArrayDeque<>();
    private final Queue<Retry> retries = new PriorityQueue<>(Comparator.comparingLong(Retry::due)
            .thenComparingLong(retry -> retry.item().number()));
    private final Map<String, String> losses = new HashMap<>();

    /** A copy of the settings, because only the server's thread may read them. */
    private MailSettings settings = new MailSettings(Settings.NONE);

    private long lastNumber;
    private boolean sending;
    private String lastProblem = "";

    public MailQueue(
            Vertx vertx,
            ServerIdentity serverIdentity,
            Supplier<MailSettings> mailing,
            LongSupplier clock,
            Map<String, String> environment,
            MeterRegistry metrics) {
        this.vertx = vertx;
        this.serverIdentity = serverIdentity;
        this.mailing = mailing;
        this.clock = clock;
        this.metrics = metrics;
        try {
            mailerOverride = Optional.ofNullable(environment.get(MailSettings.MAILER_VARIABLE))
                    .filter(text -> !text.isEmpty())
                    .map(Mailer::parse);
        } catch (Refusal refusal) {
            throw new FatalException(MailSettings.MAILER_VARIABLE + ": " + refusal.hint(), refusal);
        }
        SafeFiles.removeWorldAccess(new Home(serverIdentity.home()).smtpPasswordFile());
        // The counters are registered at 0, or a monitoring rule on their increase would miss the first failure.
        Stream.of("sent", "failed", "dropped").forEach(this::counter);
        mailerOverride.ifPresent(
                mailer -> LOG.info("{} sets the mailer to {}", MailSettings.MAILER_VARIABLE, mailer.text()));
    }

    /** Takes a mail that is in no table, such as an alert's, which has to leave while the database is away too. */
    @Override
    public synchronized void accept(Mail mail) {
        add(new QueuedMail(++lastNumber, clock.getAsLong(), mail, null), false);
    }

    /**
     * Takes a mail from the database.
     *
     * @param leftOver whether an earlier server may have tried it, so that it counts as one that has failed
     * @param removal is run, on any thread, once the mail is sent or given up
     */
    synchronized void acceptStored(Mail mail, long queuedAt, boolean leftOver, Runnable removal) {
        add(new QueuedMail(++lastNumber, queuedAt, mail, removal), leftOver);
    }

    /** Sends none of the database's mail any more, and leaves its rows. */
    synchronized void forgetStored() {
        untried.removeIf(item -> item.removal() != null);
        retries.removeIf(retry -> retry.item().removal() != null);
    }

    private void add(QueuedMail item, boolean leftOver) {
        settings = mailing.get();
        if (isDisabled()) {
            item.finish();
            return;
        }
        Mail mail = item.mail();
        drop(mail, mail.unaddressed(), "no address can be made of that name");
        if (mail.to().isEmpty() || untried.size() >= MAX_WAITING) {
            drop(mail, mail.to(), MAX_WAITING + " other mails were waiting");
            item.finish();
            return;
        }
        if (leftOver) {
            retries.add(new Retry(0, item, "it could not be sent before the server stopped"));
        } else {
            untried.add(item);
        }
        // Failed mail is dropped first, so that mail to a bad address cannot crowd out anyone else's.
        while (untried.size() + retries.size() > MAX_WAITING) {
            drop(retries.remove(), "it made room for newer mail");
        }
        startSending();
    }

    /** Call this once a second while this is the active server. */
    public synchronized void tick() {
        if (untried.isEmpty() && retries.isEmpty()) {
            return;
        }
        settings = mailing.get();
        if (isDisabled()) {
            Stream.concat(untried.stream(), retries.stream().map(Retry::item)).forEach(QueuedMail::finish);
            untried.clear();
            retries.clear();
        } else if (isRetryDue()) {
            startSending();
        }
    }

    /** Returns why mail was dropped since the last call, keyed by its recipients. */
    public synchronized Map<String, String> drainLosses() {
        Map<String, String> taken = Map.copyOf(losses);
        losses.clear();
        return taken;
    }

    private boolean isDisabled() {
        return !RestoredCopy.isLive(settings.settings()) || mailer(settings) instanceof Mailer.None;
    }

    private Mailer mailer(MailSettings mailSettings) {
        return mailerOverride.orElseGet(mailSettings::mailer);
    }

    private boolean isRetryDue() {
        return !retries.isEmpty() && retries.element().due() <= clock.getAsLong();
    }

    private void startSending() {
        if (!sending) {
            sending = true;
            thread.execute(() -> {
                for (Runnable attempt = nextAttempt(); attempt != null; attempt = nextAttempt()) {
                    attempt.run();
                }
            });
        }
    }

    /**
     * New mail goes before retries. Each attempt uses the current settings, so waiting mail goes out once the mailer is
     * fixed.
     */
    private synchronized @Nullable Runnable nextAttempt() {
        while (isRetryDue() && clock.getAsLong() - retries.element().item().queuedAt() >= MAX_AGE_SECONDS) {
            drop(retries.remove(), "a day has passed");
        }
        sending = !isDisabled() && (!untried.isEmpty() || isRetryDue());
        if (!sending) {
            return null;
        }
        QueuedMail item = untried.isEmpty() ? retries.remove().item() : untried.remove();
        MailSettings present = settings;
        return () -> send(item, present);
    }

    private void send(QueuedMail item, MailSettings mailSettings) {
        Mailer mailer = mailer(mailSettings);
        Mail mail = item.mail();
        try {
            MailTransport mailTransport = mailer instanceof Mailer.Smtp smtp
                    ? new SmtpTransport(vertx, smtp, serverIdentity, MailTransport.TIMEOUT)
                    : new SendmailTransport(Path.of(mailer.text()), MailTransport.TIMEOUT);
            Map<String, String> refused = mailTransport.deliver(
                    mailSettings.from(),
                    new Mail(
                            mail.to().stream()
                                    .map(mailSettings::withDefaultDomain)
                                    .toList(),
                            mail.subject(),
                            mail.lines()));
            item.finish();
            lastProblem = "";
            refused.forEach((address, why) -> drop(mail, List.of(address), why));
            if (refused.size() < Set.copyOf(mail.to()).size()) {
                count("sent");
            }
        } catch (IOException e) {
            scheduleRetry(item, mailer, FileTrustCheck.describe(e));
        } catch (InterruptedException | RuntimeException e) {
            scheduleRetry(item, mailer, e.toString());
        }
    }

    /** A persistent cause, such as a host with no sendmail, is logged only once. */
    private synchronized void scheduleRetry(QueuedMail item, Mailer mailer, String cause) {
        String problem = mailer.text() + ": " + Text.excerpt(cause, 400);
        if (!problem.equals(lastProblem)) {
            LOG.warn("Cannot send mail through {}", problem);
        }
        lastProblem = problem;
        long now = clock.getAsLong();
        long pause = Math.max(MIN_RETRY_DELAY_SECONDS, Math.min(now - item.queuedAt(), MAX_RETRY_DELAY_SECONDS));
        retries.add(new Retry(now + pause, item, problem));
        count("failed");
    }

    private void drop(Retry retry, String why) {
        retry.item().finish();
        drop(retry.item().mail(), retry.item().mail().to(), why + "; " + retry.problem());
    }

    /**
     * A dropped mail that is itself about lost mail is only counted. Otherwise a broken mailer would keep the alert
     * raised for ever.
     */
    private synchronized void drop(Mail mail, List<String> recipients, String why) {
        if (recipients.isEmpty()) {
            return;
        }
        if (mail.subject().contains(AlertKind.MAIL_LOST.heading())) {
            count("dropped");
        } else {
            drop(Text.excerpt(String.join(",", recipients), 100), mail.subject() + ": " + why);
        }
    }

    synchronized void drop(String recipients, String why) {
        if (losses.size() < MAX_LOSSES_KEPT && losses.put(recipients, why) == null) {
            LOG.warn("Giving up mail to {}: {}", recipients, why);
        }
        count("dropped");
    }

    private void count(String outcome) {
        counter(outcome).increment();
    }

    private Counter counter(String outcome) {
        return metrics.counter("partita.mails", "outcome", outcome);
    }
}
