package org.partita.server.machine.reservation;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Spelling;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.request.Select;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;

/** All that some hosts offer, whichever partitions their nodes are in and whatever runs there. */
record WholeHosts(Request request, Placement placement) {
    private static final Place ALONE = new Place(Place.Arrangement.FREE, Place.Sharing.EXCLHOST, null);

    /** A node's name stands for its host. */
    static WholeHosts named(ClusterState state, List<String> names) {
        if (names.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.because("name at least one host");
        }
        Set<String> known = state.nodes().map(Node::host).collect(Collectors.toSet());
        Set<String> hosts = names.stream()
                .map(name -> known.contains(name)
                        ? name
                        : state.node(name)
                                .map(Node::host)
                                .orElseThrow(
                                        () -> ErrorCode.UNKNOWN_NODE.about(name).because(Spelling.hint(name, known))))
                .collect(Collectors.toSet());
        List<Placement.Part> parts = state.nodes()
                .filter(node -> hosts.contains(node.host()))
                .map(node -> new Placement.Part(
                        node.name(),
                        node.host(),
                        0,
                        NodeFit.taken(state.catalog(), node.available(), true),
                        Placement.Exclusion.HOST))
                .toList();
        Select select = new Select(parts.stream()
                .map(part -> new Chunk(
                        1,
                        Resources.NONE
                                .with(BuiltIn.VNODE, new Text(part.node()))
                                .orElse(part.taken())))
                .toList());
        Resources all = select.totals()
                .with(BuiltIn.NODECT, new Count(parts.size()))
                .with(BuiltIn.SELECT, new Text(select.text()))
                .with(BuiltIn.PLACE, new Text(ALONE.text()));
        return new WholeHosts(new Request(all.sorted(), select, ALONE, Resources.NONE), new Placement(parts));
    }
}
