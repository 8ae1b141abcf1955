package org.partita.server.partition;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.PbsConf;
import org.partita.core.home.SchedPrivTemplates;
import org.partita.core.home.ThisHost;
import org.partita.core.process.DaemonCommand;
import org.partita.server.os.DetachedProcess;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the schedulers that should run on this host. One that holds its lock is left alone, whoever started it. */
public final class SchedSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(SchedSupervisor.class);

    /**
     * When many JVMs start at once, each takes a long time. If they timed out and started again, none would ever
     * finish.
     */
    private static final int START_TIMEOUT_SECONDS = 600;

    private final PbsConf conf;
    private final InstantSource clock;
    private final Map<String, Sched> known = new HashMap<>();
    private final Map<String, RestartBackoff> backoffs = new HashMap<>();
    private final Map<String, DetachedProcess> children = new HashMap<>();

    public SchedSupervisor(PbsConf conf) {
        this(conf, InstantSource.system());
    }

    SchedSupervisor(PbsConf conf, InstantSource clock) {
        this.conf = conf;
        this.clock = clock;
    }

    /** This method blocks. Call it with all schedulers after each change to one, and about once a second. */
    public synchronized void reconcile(List<Sched> scheds) {
        Set<String> names = scheds.stream().map(Sched::name).collect(Collectors.toSet());
        known.keySet().retainAll(names);
        backoffs.keySet().retainAll(names);
        forgetEnded();
        for (Sched sched : scheds) {
            if (!sched.equals(known.put(sched.name(), sched))) {
                // The backoff is reset, because the change may have fixed what made the scheduler fail.
                backoffs.remove(sched.name());
                makeDirectories(sched);
            }
            if (sched.isScheduling() && runsHere(sched) && !children.containsKey(sched.name())) {
                startIfAbsent(sched.name());
            }
        }
    }

    private void forgetEnded() {
        children.entrySet().removeIf(child -> {
            boolean ended = !child.getValue().isAlive();
            if (ended && known.containsKey(child.getKey())) {
                LOG.warn(
                        "scheduler {} ended: {}; see {}",
                        child.getKey(),
                        DetachedProcess.explainExit(
                                "sched",
                                DetachedProcess.lastLine(child.getValue().output())
                                        .orElse("it said nothing")),
                        child.getValue().consoleLog());
            }
            return ended;
        });
    }

    private void makeDirectories(Sched sched) {
        Path home = conf.home().root();
        try {
            Files.createDirectories(sched.logDirectory(home));
            if (!sched.isAutomatic()) {
                SchedPrivTemplates.writeMissing(Files.createDirectories(sched.privDirectory(home)));
            }
        } catch (IOException e) {
            LOG.warn("cannot make the files of scheduler {}: {}", sched.name(), e.toString());
        }
    }

    private static boolean runsHere(Sched sched) {
        return sched.settings().find(Sched.HOST).map(ThisHost::hasName).orElse(true);
    }

    private void startIfAbsent(String name) {
        Instant now = clock.instant();
        RestartBackoff backoff = backoffs.getOrDefault(name, RestartBackoff.NONE);
        if (!backoff.canStartAt(now) || DaemonLock.isHeld(conf.home().schedLock(name))) {
            return;
        }
        backoffs.put(name, backoff.afterStartAt(now));
        try {
            DetachedProcess child = DetachedProcess.start(
                    "sched-" + name,
                    DaemonCommand.java(conf, "sched", List.of("-I", name, "-N", "--wait=" + START_TIMEOUT_SECONDS)));
            children.put(name, child);
            LOG.info("started scheduler {} as process {}", name, child.handle().pid());
        } catch (FatalException e) {
            LOG.error("cannot start scheduler {}: {}", name, e.getMessage());
        }
    }
}
