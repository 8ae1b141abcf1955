package org.partita.server.alert;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.WriterObserver;

/** Tracks the names of the nodes that are down, so that the alert check does not scan all nodes. */
final class DownNodeTracker implements WriterObserver {
    private final ReadView readView;
    private final Set<String> names = new HashSet<>();

    DownNodeTracker(ReadView readView) {
        this.readView = readView;
    }

    /** Describes each down node, except those whose absence is expected: asleep, offline or in maintenance. */
    Map<String, String> unexpectedlyDown() {
        ClusterState view = readView.view();
        return names.stream()
                .flatMap(name -> view.node(name).stream())
                .filter(node -> view.reservations().runningOn(node).noneMatch(Reservation::isMaintenance))
                .collect(Collectors.toMap(
                        Node::name,
                        node -> "down since " + Instant.ofEpochSecond(node.changedAt()) + "; jobs on it: "
                                + view.nodeLoad(node.name()).jobs().size()
                                + (node.power().fault() == null
                                        ? ""
                                        : "; " + node.power().fault())));
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange each : changes) {
            if (each.objectBefore() instanceof Node before) {
                names.remove(before.name());
            }
            if (each.change() instanceof Change.PutObject putObject && putObject.object() instanceof Node node) {
                addIfDown(node);
            }
        }
    }

    @Override
    public void onReloaded() {
        names.clear();
        readView.view().nodes().forEach(this::addIfDown);
    }

    /** A node whose mom has never connected does not count as down. */
    private void addIfDown(Node node) {
        if (node.condition() == Node.Condition.DOWN && !node.isOffline() && node.hardware() != null) {
            names.add(node.name());
        }
    }
}
