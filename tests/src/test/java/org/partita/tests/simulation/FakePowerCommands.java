package org.partita.tests.simulation;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.server.power.PowerCommandRunner;

/**
 * Fakes the site's power commands /sleep and /wake. A mom disconnects at once when its node sleeps, and takes a while
 * to return when it is woken.
 */
public final class FakePowerCommands implements PowerCommandRunner {
    public static final int BOOT_SECONDS = 20;

    /** Every command that was run, such as "/wake n1". */
    public final List<String> log = new ArrayList<>();
    /** The commands that succeed but have no effect. */
    public final Set<String> ineffective = new HashSet<>();
    /** Commands that fail. */
    public final Set<String> failing = new HashSet<>();

    private final InProcessCluster cluster;
    private final Map<String, Long> offUntil = new LinkedHashMap<>();

    FakePowerCommands(InProcessCluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public Future<Optional<String>> run(List<String> command, long seconds) {
        String line = String.join(" ", command);
        String node = command.get(1);
        log.add(line);
        if (failing.contains(line)) {
            return Future.succeededFuture(Optional.of("ended with status 1"));
        }
        if (!ineffective.contains(line)) {
            offUntil.put(node, line.startsWith("/wake") ? cluster.server.now() + BOOT_SECONDS : Long.MAX_VALUE);
            cluster.momLink(node).disconnect();
        }
        return Future.succeededFuture(Optional.empty());
    }

    boolean isOn(String node) {
        return !offUntil.containsKey(node);
    }

    /**
     * Finishes the boot of a node that has been told to wake, and returns whether the node is on. It is for tests that
     * connect moms themselves.
     */
    boolean finishBooting(String node) {
        offUntil.entrySet().removeIf(off -> off.getKey().equals(node) && off.getValue() < Long.MAX_VALUE);
        return isOn(node);
    }

    void switchOnByHand(String node) {
        offUntil.remove(node);
    }

    void tick() {
        for (String node : List.copyOf(offUntil.keySet())) {
            if (offUntil.get(node) <= cluster.server.now()) {
                offUntil.remove(node);
                cluster.startMom(node);
            }
        }
    }
}
