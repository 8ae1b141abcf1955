package org.partita.server.power;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.PowerState.Phase;
import org.partita.core.job.Placement;
import org.partita.core.state.ClusterState;

/** Indexes the moms by power state and idle time. It reclassifies only the moms that a commit has affected. */
final class PowerStateIndex {
    private final Set<String> dirty = new LinkedHashSet<>();
    private final Set<String> awake = new HashSet<>();
    /** Ordered with the longest idle first. */
    private final Map<String, Long> idleSince = new LinkedHashMap<>();

    private final Set<String> asleep = new LinkedHashSet<>();
    private final Set<String> mustWake = new LinkedHashSet<>();
    private final Set<String> inTransition = new LinkedHashSet<>();

    private final String serverHost;

    PowerStateIndex(String serverHost) {
        this.serverHost = serverHost;
    }

    void markDirty(String mom) {
        dirty.add(mom);
    }

    void markAllDirty(ClusterState view) {
        Stream.of(awake, asleep, mustWake, inTransition).forEach(dirty::addAll);
        view.nodes().forEach(node -> markDirty(Placement.momOf(node.name())));
    }

    void resetIdleTime(String mom) {
        idleSince.remove(mom);
        markDirty(mom);
    }

    void update(ClusterState view, long now) {
        dirty.forEach(mom -> classify(view, mom, now));
        dirty.clear();
    }

    /** Counts the moms that take jobs, or will once they have finished waking. */
    int awakeCount() {
        return awake.size();
    }

    /** Returns the moms that may be powered off and have been idle for at least this long. */
    Stream<String> idleFor(long seconds, long now) {
        return idleSince.entrySet().stream()
                .takeWhile(idle -> now - idle.getValue() >= seconds)
                .map(Map.Entry::getKey);
    }

    /** Returns the powered-off moms that would take jobs if they were woken. */
    Set<String> asleep() {
        return Collections.unmodifiableSet(asleep);
    }

    /** Returns the moms that are powered off but are no longer allowed to be. */
    Set<String> mustWake() {
        return Collections.unmodifiableSet(mustWake);
    }

    /** Returns the moms that are powering off or waking. */
    List<String> inTransition() {
        return List.copyOf(inTransition);
    }

    private void classify(ClusterState view, String mom, long now) {
        Optional<Node> node = view.node(mom);
        Phase phase = node.map(found -> found.power().phase()).orElse(Phase.AWAKE);
        // The server's own host is never powered off, because nothing would be left to wake it.
        boolean maySleep = !mom.equalsIgnoreCase(serverHost)
                && node.filter(view.server().powerSavingSettings()::canPowerOff).isPresent();
        boolean takesJobs = node.filter(Node::acceptsJobs).isPresent();
        boolean inService = node.filter(Node::isInService).isPresent();
        setMembership(awake, mom, takesJobs || (inService && phase == Phase.WAKING));
        setMembership(asleep, mom, inService && phase == Phase.ASLEEP);
        setMembership(mustWake, mom, !maySleep && phase == Phase.ASLEEP);
        setMembership(inTransition, mom, phase == Phase.WAKING || phase == Phase.FALLING_ASLEEP);
        if (maySleep
                && takesJobs
                && view.nodesOfMom(mom)
                        .allMatch(each -> view.nodeLoad(each.name()).isIdle())) {
            idleSince.putIfAbsent(mom, now);
        } else {
            idleSince.remove(mom);
        }
    }

    private static void setMembership(Set<String> moms, String mom, boolean isMember) {
        if (isMember) {
            moms.add(mom);
        } else {
            moms.remove(mom);
        }
    }
}
