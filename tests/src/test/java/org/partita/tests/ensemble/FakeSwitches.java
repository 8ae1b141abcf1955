package org.partita.tests.ensemble;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.server.power.Switches;

/** The site's commands /sleep and /wake. A mom goes at once, and takes a while to come back. */
final class FakeSwitches implements Switches {
    static final int BOOT_SECONDS = 20;

    /** Each command that was run, as "/wake n1". */
    final List<String> log = new ArrayList<>();
    /** Commands that end well and do nothing. */
    final Set<String> idle = new HashSet<>();
    /** Commands that fail. */
    final Set<String> failing = new HashSet<>();

    private final Ensemble ensemble;
    private final Map<String, Long> offUntil = new LinkedHashMap<>();

    FakeSwitches(Ensemble ensemble) {
        this.ensemble = ensemble;
    }

    @Override
    public Future<Optional<String>> run(List<String> command, long seconds) {
        String line = String.join(" ", command);
        String node = command.get(1);
        log.add(line);
        if (failing.contains(line)) {
            return Future.succeededFuture(Optional.of("ended with status 1"));
        }
        if (!idle.contains(line)) {
            offUntil.put(node, line.startsWith("/wake") ? ensemble.server.now() + BOOT_SECONDS : Long.MAX_VALUE);
            ensemble.mom(node).cut();
        }
        return Future.succeededFuture(Optional.empty());
    }

    boolean isOn(String node) {
        return !offUntil.containsKey(node);
    }

    /** For a test that dials by itself: a node that has been told to wake is on from now. */
    boolean boots(String node) {
        offUntil.entrySet().removeIf(off -> off.getKey().equals(node) && off.getValue() < Long.MAX_VALUE);
        return isOn(node);
    }

    void switchOnByHand(String node) {
        offUntil.remove(node);
    }

    void tick() {
        for (String node : List.copyOf(offUntil.keySet())) {
            if (offUntil.get(node) <= ensemble.server.now()) {
                offUntil.remove(node);
                ensemble.startMom(node);
            }
        }
    }
}
