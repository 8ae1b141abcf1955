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
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.home.Home;
import org.partita.core.home.Trust;
import org.partita.core.mail.Mail;
import org.partita.core.mail.Mailer;
import org.partita.core.mail.Mailing;
import org.partita.core.process.Threads;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Text;
import org.partita.server.machine.Site;
import org.partita.server.process.Disk;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes mail from any part of the server at once, and sends it on a thread of its own. After a failure a mail waits for as long again
 * as it has waited so far, within bounds, until it is a day old.
 */
public final class PostOffice implements Consumer<Mail> {
    static final int MOST_WAITING = 10_000;
    static final long LIFE_SECONDS = Duration.ofDays(1).toSeconds();

    private static final Logger LOG = LoggerFactory.getLogger(PostOffice.class);
    private static final long SHORTEST_PAUSE_SECONDS = 5;
    private static final long LONGEST_PAUSE_SECONDS = Duration.ofMinutes(30).toSeconds();
    private static final int MOST_LOSSES = 100;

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

    /** A mail that has failed, or that an earlier server has left. */
    private record Retry(long due, QueuedMail item, String problem) {}

    private final Vertx vertx;
    private final Site site;
    private final Supplier<Mailing> mailing;
    private final LongSupplier clock;
    private final Optional<Mailer> forced;
    private final MeterRegistry metrics;
    private final Executor thread = Threads.atMost(1, "mail");
    private final Queue<QueuedMail> untried = new ArrayDeque<>();
    private final Queue<Retry> retries = new PriorityQueue<>(Comparator.comparingLong(Retry::due)
            .thenComparingLong(retry -> retry.item().number()));
    private final Map<String, String> losses = new HashMap<>();

    /** As last seen on the server's thread, which alone may ask. */
    private Mailing settings = new Mailing(Settings.NONE);

    private long lastNumber;
    private boolean sending;
    private String lastProblem = "";

    public PostOffice(
            Vertx vertx,
            Site site,
            Supplier<Mailing> mailing,
            LongSupplier clock,
            Map<String, String> environment,
            MeterRegistry metrics) {
        this.vertx = vertx;
        this.site = site;
        this.mailing = mailing;
        this.clock = clock;
        this.metrics = metrics;
        try {
            forced = Optional.ofNullable(environment.get(Mailing.MAILER_VARIABLE))
                    .filter(text -> !text.isEmpty())
                    .map(Mailer::parse);
        } catch (Refusal refusal) {
            throw new Fatal(Mailing.MAILER_VARIABLE + ": " + refusal.hint(), refusal);
        }
        Disk.closeToOthers(new Home(site.home()).smtpPasswordFile());
        // A rule on the increase of a counter misses its first failure unless it has been seen at 0.
        Stream.of("sent", "failed", "dropped").forEach(this::counter);
        forced.ifPresent(mailer -> LOG.info("{} sets the mailer to {}", Mailing.MAILER_VARIABLE, mailer.text()));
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
        if (isSilent()) {
            item.finish();
            return;
        }
        Mail mail = item.mail();
        giveUp(mail, mail.unaddressed(), "no address can be made of that name");
        if (mail.to().isEmpty() || untried.size() >= MOST_WAITING) {
            giveUp(mail, mail.to(), MOST_WAITING + " other mails were waiting");
            item.finish();
            return;
        }
        if (leftOver) {
            retries.add(new Retry(0, item, "it could not be sent before the server stopped"));
        } else {
            untried.add(item);
        }
        // Mail to a bad address must not keep out anyone else's.
        while (untried.size() + retries.size() > MOST_WAITING) {
            giveUp(retries.remove(), "it made room for newer mail");
        }
        startSending();
    }

    /** Call it once a second while this is the active server. */
    public synchronized void tick() {
        if (untried.isEmpty() && retries.isEmpty()) {
            return;
        }
        settings = mailing.get();
        if (isSilent()) {
            Stream.concat(untried.stream(), retries.stream().map(Retry::item)).forEach(QueuedMail::finish);
            untried.clear();
            retries.clear();
        } else if (isRetryDue()) {
            startSending();
        }
    }

    /** Why mail was given up since the last call, by its recipients. */
    public synchronized Map<String, String> takeLosses() {
        Map<String, String> taken = Map.copyOf(losses);
        losses.clear();
        return taken;
    }

    private boolean isSilent() {
        return !RestoredCopy.isLive(settings.settings()) || mailer(settings) instanceof Mailer.None;
    }

    private Mailer mailer(Mailing by) {
        return forced.orElseGet(by::mailer);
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

    /** New mail goes first. Each try takes the present settings, so a mailer that was mended gets what has waited. */
    private synchronized @Nullable Runnable nextAttempt() {
        while (isRetryDue() && clock.getAsLong() - retries.element().item().queuedAt() >= LIFE_SECONDS) {
            giveUp(retries.remove(), "a day has passed");
        }
        sending = !isSilent() && (!untried.isEmpty() || isRetryDue());
        if (!sending) {
            return null;
        }
        QueuedMail item = untried.isEmpty() ? retries.remove().item() : untried.remove();
        Mailing present = settings;
        return () -> send(item, present);
    }

    private void send(QueuedMail item, Mailing by) {
        Mailer mailer = mailer(by);
        Mail mail = item.mail();
        try {
            Carrier carrier = mailer instanceof Mailer.Smtp smtp
                    ? new SmtpCarrier(vertx, smtp, site, Carrier.PATIENCE)
                    : new SendmailCarrier(Path.of(mailer.text()), Carrier.PATIENCE);
            Map<String, String> refused = carrier.deliver(
                    by.from(), new Mail(mail.to().stream().map(by::complete).toList(), mail.subject(), mail.lines()));
            item.finish();
            lastProblem = "";
            refused.forEach((address, why) -> giveUp(mail, List.of(address), why));
            if (refused.size() < Set.copyOf(mail.to()).size()) {
                count("sent");
            }
        } catch (IOException e) {
            fail(item, mailer, Trust.describe(e));
        } catch (InterruptedException | RuntimeException e) {
            fail(item, mailer, e.toString());
        }
    }

    /** A lasting cause, such as a machine with no sendmail, is logged once. */
    private synchronized void fail(QueuedMail item, Mailer mailer, String cause) {
        String problem = mailer.text() + ": " + Text.excerpt(cause, 400);
        if (!problem.equals(lastProblem)) {
            LOG.warn("Cannot send mail through {}", problem);
        }
        lastProblem = problem;
        long now = clock.getAsLong();
        long pause = Math.max(SHORTEST_PAUSE_SECONDS, Math.min(now - item.queuedAt(), LONGEST_PAUSE_SECONDS));
        retries.add(new Retry(now + pause, item, problem));
        count("failed");
    }

    private void giveUp(Retry retry, String why) {
        retry.item().finish();
        giveUp(retry.item().mail(), retry.item().mail().to(), why + "; " + retry.problem());
    }

    /** The loss of a mail about losses is no news, or a broken mailer would raise the alert for ever. */
    private synchronized void giveUp(Mail mail, List<String> recipients, String why) {
        if (recipients.isEmpty()) {
            return;
        }
        if (mail.subject().contains(AlertKind.MAIL_LOST.heading())) {
            count("dropped");
        } else {
            giveUp(Text.excerpt(String.join(",", recipients), 100), mail.subject() + ": " + why);
        }
    }

    synchronized void giveUp(String recipients, String why) {
        if (losses.size() < MOST_LOSSES && losses.put(recipients, why) == null) {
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
