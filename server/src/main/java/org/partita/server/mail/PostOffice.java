package org.partita.server.mail;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.home.Home;
import org.partita.core.home.Trust;
import org.partita.core.mail.Mailer;
import org.partita.core.mail.Mailing;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Text;
import org.partita.server.machine.Site;
import org.partita.server.process.Disk;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes mail from any part of the server at once, and sends it in order on a thread of its own. */
public final class PostOffice implements Consumer<Mail> {

    static final int MOST_WAITING = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(PostOffice.class);

    private final Vertx vertx;
    private final Site site;
    private final Supplier<Mailing> mailing;
    private final Optional<Mailer> forced;
    private final MeterRegistry metrics;
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MOST_WAITING),
            task -> {
                Thread made = new Thread(task, "mail");
                made.setDaemon(true);
                return made;
            },
            (task, executor) -> count("dropped"));

    private String lastProblem = "";

    public PostOffice(
            Vertx vertx, Site site, Supplier<Mailing> mailing, Map<String, String> environment, MeterRegistry metrics) {
        this.vertx = vertx;
        this.site = site;
        this.mailing = mailing;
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

    @Override
    public void accept(Mail mail) {
        Mailing settings = mailing.get();
        Mailer mailer = forced.orElseGet(settings::mailer);
        if (RestoredCopy.isLive(settings.settings()) && !mail.to().isEmpty() && !(mailer instanceof Mailer.None)) {
            thread.execute(() -> send(mailer, settings, mail));
        }
    }

    private void send(Mailer mailer, Mailing settings, Mail mail) {
        Carrier carrier = mailer instanceof Mailer.Smtp smtp
                ? new SmtpCarrier(vertx, smtp, site, Carrier.PATIENCE)
                : new SendmailCarrier(Path.of(mailer.text()), Carrier.PATIENCE);
        try {
            carrier.deliver(
                    settings.from(),
                    new Mail(mail.to().stream().map(settings::complete).toList(), mail.subject(), mail.lines()));
            lastProblem = "";
            count("sent");
        } catch (IOException e) {
            fail(mailer, Trust.describe(e));
        } catch (InterruptedException | RuntimeException e) {
            fail(mailer, e.toString());
        }
    }

    /** A lasting cause, such as a machine with no sendmail, is logged once. */
    private void fail(Mailer mailer, String cause) {
        String problem = mailer.text() + ": " + Text.excerpt(cause, 400);
        if (!problem.equals(lastProblem)) {
            LOG.warn("Cannot send mail through {}", problem);
        }
        lastProblem = problem;
        count("failed");
    }

    private void count(String outcome) {
        counter(outcome).increment();
    }

    private Counter counter(String outcome) {
        return metrics.counter("partita.mails", "outcome", outcome);
    }
}
