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
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/** Keeps the names of the nodes that are down, so that nobody has to look at all nodes. */
final class DownNodes implements Observer {
    private final Writer writer;
    private final Set<String> names = new HashSet<>();

    DownNodes(Writer writer) {
        this.writer = writer;
    }

    /** Leaves out those that are known to be away: asleep, offline or in maintenance. */
    Map<String, String> unexpected() {
        ClusterState view = writer.view();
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
    public void committed(List<Committed> changes) {
        for (Committed each : changes) {
            if (each.objectBefore() instanceof Node before) {
                names.remove(before.name());
            }
            if (each.change() instanceof Change.Put put && put.object() instanceof Node node) {
                note(node);
            }
        }
    }

    @Override
    public void reloaded() {
        names.clear();
        writer.view().nodes().forEach(this::note);
    }

    /** One whose mom has never connected has not gone down. */
    private void note(Node node) {
        if (node.condition() == Node.Condition.DOWN && !node.isOffline() && node.hardware() != null) {
            names.add(node.name());
        }
    }
}
