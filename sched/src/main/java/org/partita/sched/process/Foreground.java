package org.partita.sched.process;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Hangup;
import org.partita.core.home.PbsConf;
import org.partita.core.link.Loops;
import org.partita.core.link.Way;
import org.partita.sched.daemon.Scheduler;
import org.partita.sched.daemon.Time;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a scheduler on the calling thread until the server dismisses it or the process is ended. */
public final class Foreground {
    private static final Logger LOG = LoggerFactory.getLogger(Foreground.class);

    private static final Duration IDLE_WAIT = Duration.ofMinutes(1);

    private final PbsConf conf;
    private final String name;
    private final Duration firstContact;
    private final Inbox inbox = new Inbox();
    private final Time time = new SystemTime();
    private boolean hungUp;

    /** Once it has had its first contact with the server, a scheduler outlasts any outage. */
    public Foreground(PbsConf conf, String name, Duration firstContact) {
        this.firstContact = firstContact;
        this.conf = conf;
        this.name = name;
    }

    /** The line on standard output that tells whoever started the process that it serves. */
    static String readyLine(String name) {
        return "Scheduler " + name + " is connected";
    }

    /** Ends only by throwing, usually a {@link Fatal}. */
    @SuppressWarnings("try") // The lock is only held.
    public void run(Consumer<String> out) throws IOException, InterruptedException {
        // Before the lock, which tells others the pid to signal.
        Hangup.onSignal(() -> inbox.put(() -> hungUp = true));
        try (DaemonLock lock = lock()) {
            ServerLink link = new ServerLink(Loops.create(), conf, inbox);
            Scheduler scheduler = new Scheduler(name, link::send, time, new SitePrograms(inbox::put));

            scheduler.declareHeap(Runtime.getRuntime().maxMemory());
            link.start(scheduler);
            try (Directories directories = new Directories(conf.home(), scheduler::upload)) {
                directories.follow(awaitSettings(scheduler, link));
                out.accept(readyLine(name));
                serve(scheduler, directories);
            }
        } catch (Fatal fatal) {
            LOG.warn("Stopping: {}", fatal.getMessage());
            throw fatal;
        } catch (RuntimeException e) {
            LOG.error("Stopping after a fault", e);
            throw new Fatal("stopped after an internal fault, which its log describes: " + e, e);
        }
    }

    private DaemonLock lock() {
        Path file = conf.home().schedLock(name);
        return DaemonLock.acquire(file).orElseThrow(() -> {
            OptionalLong pid = DaemonLock.holder(file);
            return new Fatal("scheduler " + name + " is already running"
                    + (pid.isPresent() ? " as process " + pid.getAsLong() : ""));
        });
    }

    private Sched awaitSettings(Scheduler scheduler, ServerLink link) throws InterruptedException {
        Duration deadline = time.elapsed().plus(firstContact);
        while (scheduler.settings().isEmpty()) {
            Duration left = link.hasEverConnected() ? IDLE_WAIT : deadline.minus(time.elapsed());
            if (left.isNegative()) {
                throw new Fatal("cannot connect to server " + conf.server() + " at "
                        + Way.to(conf.url(), conf.home()).text() + "; start it with 'partita up'");
            }
            inbox.runAll(left);
        }
        return scheduler.settings().orElseThrow();
    }

    private void serve(Scheduler scheduler, Directories directories) throws IOException, InterruptedException {
        while (true) {
            Optional<Duration> due = scheduler.act(inbox::isCrowded);
            inbox.runAll(due.map(at -> at.minus(time.elapsed())).orElse(IDLE_WAIT));
            Optional<Sched> settings = scheduler.settings();
            if (settings.isPresent()) {
                directories.follow(settings.get());
            }
            if (hungUp) {
                hungUp = false;
                LOG.info("Got SIGHUP");
                directories.readFilesAgain();
            }
        }
    }
}
