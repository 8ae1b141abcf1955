package org.partita.server.supervisor;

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
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.PbsConf;
import org.partita.core.home.PrivTemplates;
import org.partita.core.home.ThisHost;
import org.partita.server.process.Detached;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the schedulers that should run on this host. One that holds its lock is left alone, whoever started it. */
public final class SchedSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(SchedSupervisor.class);

    /** When many JVMs start at once, each takes long. If they gave up and started again, none would ever be done. */
    private static final int WAIT_SECONDS = 600;

    private final PbsConf conf;
    private final InstantSource clock;
    private final Map<String, Sched> known = new HashMap<>();
    private final Map<String, Backoff> backoffs = new HashMap<>();
    private final Map<String, Detached> children = new HashMap<>();

    public SchedSupervisor(PbsConf conf) {
        this(conf, InstantSource.system());
    }

    SchedSupervisor(PbsConf conf, InstantSource clock) {
        this.conf = conf;
        this.clock = clock;
    }

    /** Blocks. Call it with all schedulers after each change to one, and about once a second. */
    public synchronized void reconcile(List<Sched> scheds) {
        Set<String> names = scheds.stream().map(Sched::name).collect(Collectors.toSet());
        known.keySet().retainAll(names);
        backoffs.keySet().retainAll(names);
        forgetEnded();
        for (Sched sched : scheds) {
            if (!sched.equals(known.put(sched.name(), sched))) {
                // The change may be the remedy for what made it fail.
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
                        Detached.explained(
                                "sched",
                                Detached.lastLine(child.getValue().output()).orElse("it said nothing")),
                        child.getValue().console());
            }
            return ended;
        });
    }

    private void makeDirectories(Sched sched) {
        Path home = conf.home().root();
        try {
            Files.createDirectories(sched.logDirectory(home));
            if (!sched.isDeputy()) {
                PrivTemplates.write(Files.createDirectories(sched.privDirectory(home)));
            }
        } catch (IOException e) {
            LOG.warn("cannot make the files of scheduler {}: {}", sched.name(), e.toString());
        }
    }

    private static boolean runsHere(Sched sched) {
        return sched.settings().find(Sched.HOST).map(ThisHost::isCalled).orElse(true);
    }

    private void startIfAbsent(String name) {
        Instant now = clock.instant();
        Backoff backoff = backoffs.getOrDefault(name, Backoff.NONE);
        if (!backoff.allows(now) || DaemonLock.isHeld(conf.home().schedLock(name))) {
            return;
        }
        backoffs.put(name, backoff.startedAt(now));
        try {
            Detached child =
                    Detached.java(conf, "sched-" + name, "sched", List.of("-I", name, "-N", "--wait=" + WAIT_SECONDS));
            children.put(name, child);
            LOG.info("started scheduler {} as process {}", name, child.handle().pid());
        } catch (Fatal e) {
            LOG.error("cannot start scheduler {}: {}", name, e.getMessage());
        }
    }
}
