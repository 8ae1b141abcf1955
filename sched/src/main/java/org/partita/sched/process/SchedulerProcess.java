package org.partita.sched.process;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.PbsConf;
import org.partita.core.home.SignalHandlers;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.link.VertxFactory;
import org.partita.sched.daemon.SchedulerClock;
import org.partita.sched.daemon.SchedulerLoop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a scheduler on the calling thread until the server dismisses it or the process is ended. */
public final class SchedulerProcess {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulerProcess.class);

    private static final Duration IDLE_WAIT = Duration.ofMinutes(1);

    private final PbsConf conf;
    private final String name;
    private final Duration connectTimeout;
    private final PlanningThreadQueue inbox = new PlanningThreadQueue();
    private final SchedulerClock clock = new SystemSchedulerClock();
    private boolean gotSighup;

    /**
     * The timeout applies only to the first connection. After that, a scheduler retries through any outage of the
     * server.
     */
    public SchedulerProcess(PbsConf conf, String name, Duration connectTimeout) {
        this.connectTimeout = connectTimeout;
        this.conf = conf;
        this.name = name;
    }

    /** Returns the line on standard output that tells the launching process that the scheduler is ready. */
    public static String readyLine(String name) {
        return "Scheduler " + name + " is connected";
    }

    /** Ends only by throwing, usually a {@link FatalException}. */
    @SuppressWarnings("try") // The lock is held but never referenced.
    public void run(Consumer<String> out) throws IOException, InterruptedException {
        // Install the handler before taking the lock, since the lock file tells others which pid to signal.
        SignalHandlers.register(() -> inbox.put(() -> gotSighup = true));
        try (DaemonLock lock = lock()) {
            SchedulerServerLink link = new SchedulerServerLink(VertxFactory.create(), conf, inbox);
            SchedulerLoop scheduler =
                    new SchedulerLoop(name, link::send, clock, new ShellResourceProgramRunner(inbox::put));

            scheduler.declareHeap(Runtime.getRuntime().maxMemory());
            link.start(scheduler);
            try (SchedulerDirectories directories = new SchedulerDirectories(conf.home(), scheduler::upload)) {
                directories.applySettings(awaitSettings(scheduler, link));
                out.accept(readyLine(name));
                serve(scheduler, directories);
            }
        } catch (FatalException fatalException) {
            LOG.warn("Stopping: {}", fatalException.getMessage());
            throw fatalException;
        } catch (RuntimeException e) {
            LOG.error("Stopping after a fault", e);
            throw new FatalException("stopped after an internal fault, which its log describes: " + e, e);
        }
    }

    private DaemonLock lock() {
        Path file = conf.home().schedLock(name);
        return DaemonLock.acquire(file).orElseThrow(() -> {
            OptionalLong pid = DaemonLock.holderPid(file);
            return new FatalException("scheduler " + name + " is already running"
                    + (pid.isPresent() ? " as process " + pid.getAsLong() : ""));
        });
    }

    private Sched awaitSettings(SchedulerLoop scheduler, SchedulerServerLink link) throws InterruptedException {
        Duration deadline = clock.elapsed().plus(connectTimeout);
        while (scheduler.settings().isEmpty()) {
            Duration left = link.hasEverConnected() ? IDLE_WAIT : deadline.minus(clock.elapsed());
            if (left.isNegative()) {
                throw new FatalException("cannot connect to server " + conf.server() + " at "
                        + ServerEndpoint.of(conf.url(), conf.home()).text() + "; start it with 'partita up'");
            }
            inbox.runAll(left);
        }
        return scheduler.settings().orElseThrow();
    }

    private void serve(SchedulerLoop scheduler, SchedulerDirectories directories)
            throws IOException, InterruptedException {
        while (true) {
            Optional<Duration> due = scheduler.runDueWork(inbox::isOverHalfFull);
            inbox.runAll(due.map(at -> at.minus(clock.elapsed())).orElse(IDLE_WAIT));
            Optional<Sched> settings = scheduler.settings();
            if (settings.isPresent()) {
                directories.applySettings(settings.get());
            }
            if (gotSighup) {
                gotSighup = false;
                LOG.info("Got SIGHUP");
                directories.reloadFiles();
            }
        }
    }
}
