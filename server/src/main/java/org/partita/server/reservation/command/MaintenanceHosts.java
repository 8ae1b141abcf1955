package org.partita.server.reservation.command;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.Select;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;

/**
 * The request and placement of a maintenance reservation: all the resources of some hosts, whichever partitions their
 * nodes are in and whatever runs there.
 */
record MaintenanceHosts(ResourceRequest request, Placement placement) {
    private static final Place EXCLUSIVE_HOST = new Place(Place.Arrangement.FREE, Place.Sharing.EXCLHOST, null);

    /** Takes host names or node names. A node's name stands for its whole host. */
    static MaintenanceHosts named(ClusterState state, List<String> names) {
        if (names.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.because("name at least one host");
        }
        Set<String> known = state.nodes().map(Node::host).collect(Collectors.toSet());
        Set<String> hosts = new HashSet<>();
        for (String name : names) {
            Optional<String> host =
                    known.contains(name) ? Optional.of(name) : state.node(name).map(Node::host);
            hosts.add(host.orElseThrow(
                    () -> ErrorCode.UNKNOWN_NODE.about(name).because(SpellingSuggester.didYouMean(name, known))));
        }
        List<Placement.Part> parts = state.nodes()
                .filter(node -> hosts.contains(node.host()))
                .map(node -> new Placement.Part(
                        node.name(),
                        node.host(),
                        0,
                        NodeFit.consumables(state.catalog(), node.available(), true),
                        Placement.Exclusion.HOST))
                .toList();
        Select select = new Select(parts.stream()
                .map(part -> Resources.NONE
                        .with(BuiltInResources.VNODE, new Text(part.node()))
                        .withDefaults(part.taken()))
                .map(resources -> new Chunk(1, resources))
                .toList());
        Resources all = select.totals()
                .with(BuiltInResources.NODECT, new IntegerValue(parts.size()))
                .with(BuiltInResources.SELECT, new Text(select.text()))
                .with(BuiltInResources.PLACE, new Text(EXCLUSIVE_HOST.text()));
        return new MaintenanceHosts(
                new ResourceRequest(all.sorted(), select, EXCLUSIVE_HOST, Resources.NONE), new Placement(parts));
    }
}
