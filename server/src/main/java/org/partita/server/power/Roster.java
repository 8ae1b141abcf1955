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
import org.partita.core.cluster.Power;
import org.partita.core.job.Placement;
import org.partita.core.state.ClusterState;

/** Sorts the moms by what may be done with them. It looks again only at those that a commit has touched. */
final class Roster {
    private final Set<String> touched = new LinkedHashSet<>();
    private final Set<String> awake = new HashSet<>();
    /** The longest idle first. */
    private final Map<String, Long> idleSince = new LinkedHashMap<>();

    private final Set<String> asleep = new LinkedHashSet<>();
    private final Set<String> overslept = new LinkedHashSet<>();
    private final Set<String> moving = new LinkedHashSet<>();

    private final String serverHost;

    Roster(String serverHost) {
        this.serverHost = serverHost;
    }

    void touch(String mom) {
        touched.add(mom);
    }

    void touchAll(ClusterState view) {
        Stream.of(awake, asleep, overslept, moving).forEach(touched::addAll);
        view.nodes().forEach(node -> touch(Placement.momOf(node.name())));
    }

    /** Starts its idle time again. */
    void use(String mom) {
        idleSince.remove(mom);
        touch(mom);
    }

    void update(ClusterState view, long now) {
        touched.forEach(mom -> review(view, mom, now));
        touched.clear();
    }

    /** Those that take jobs, or soon will. */
    int awakeCount() {
        return awake.size();
    }

    /** Those that may sleep, and have been idle for so long. */
    Stream<String> idleFor(long seconds, long now) {
        return idleSince.entrySet().stream()
                .takeWhile(idle -> now - idle.getValue() >= seconds)
                .map(Map.Entry::getKey);
    }

    /** Those that would take jobs if they were woken. */
    Set<String> asleep() {
        return Collections.unmodifiableSet(asleep);
    }

    /** Those that are asleep and no longer may be. */
    Set<String> overslept() {
        return Collections.unmodifiableSet(overslept);
    }

    /** Those that are falling asleep or waking. */
    List<String> moving() {
        return List.copyOf(moving);
    }

    private void review(ClusterState view, String mom, long now) {
        Optional<Node> node = view.node(mom);
        Power.Phase phase = node.map(found -> found.power().phase()).orElse(Power.Phase.AWAKE);
        // Nobody would be left to wake the server's own host.
        boolean maySleep = !mom.equalsIgnoreCase(serverHost)
                && node.filter(view.server().powerSaving()::letsSleep).isPresent();
        boolean takesJobs = node.filter(Node::takesJobs).isPresent();
        boolean inService = node.filter(Node::isInService).isPresent();
        mark(awake, mom, takesJobs || (inService && phase == Power.Phase.WAKING));
        mark(asleep, mom, inService && phase == Power.Phase.ASLEEP);
        mark(overslept, mom, !maySleep && phase == Power.Phase.ASLEEP);
        mark(moving, mom, phase == Power.Phase.WAKING || phase == Power.Phase.FALLING_ASLEEP);
        if (maySleep
                && takesJobs
                && view.nodesOfMom(mom)
                        .allMatch(each -> view.nodeLoad(each.name()).isIdle())) {
            idleSince.putIfAbsent(mom, now);
        } else {
            idleSince.remove(mom);
        }
    }

    private static void mark(Set<String> moms, String mom, boolean among) {
        if (among) {
            moms.add(mom);
        } else {
            moms.remove(mom);
        }
    }
}
