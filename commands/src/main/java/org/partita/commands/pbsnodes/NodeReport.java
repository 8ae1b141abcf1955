package org.partita.commands.pbsnodes;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.partita.commands.command.Call;
import org.partita.commands.layout.Fields;
import org.partita.commands.layout.Format;
import org.partita.commands.layout.Listing;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.TextListing;
import org.partita.commands.query.JobFilter;
import org.partita.commands.query.JobReader;
import org.partita.commands.query.Owners;
import org.partita.core.cluster.Node;
import org.partita.core.syntax.Arguments;

/** Prints hosts or nodes in the layout that the command line asks for. */
final class NodeReport {
    private static final int INDENT = 5;

    private final Call call;
    private final Arguments arguments;
    private final Format format;

    NodeReport(Call call) {
        this.call = call;
        this.arguments = call.arguments();
        this.format = Format.of(arguments);
    }

    /** Takes the nodes of each host. */
    void print(String server, List<List<Status>> hosts) {
        boolean byNode = arguments.has(Pbsnodes.BY_NODE) || arguments.has(Pbsnodes.NODES_OF_HOST);
        boolean onlyUnusable = arguments.has(Pbsnodes.UNUSABLE);
        List<Status> shown = (byNode ? hosts.stream().flatMap(List::stream).map(List::of) : hosts.stream())
                .filter(nodes ->
                        !nodes.isEmpty() && (!onlyUnusable || nodes.stream().allMatch(NodeReport::isUnusable)))
                .map(Hosts::merge)
                .toList();
        Listing listing = Format.listing(call, new TextListing(call.out(), "", INDENT, false), "nodes", "Name=");
        if (arguments.has(Pbsnodes.SUMMARY)) {
            NodeSummary summary =
                    arguments.has(Pbsnodes.JOBS) ? NodeSummary.ofJobs(suspendedJobs()) : NodeSummary.ofHardware();
            if (format == Format.TEXT) {
                summary.print(call.out(), shown, arguments.has(Pbsnodes.UNCUT));
            } else {
                listing.print(server, shown, summary::fields);
            }
        } else if (onlyUnusable && format == Format.TEXT) {
            shown.forEach(node -> call.out()
                    .line("%-20s %s %s"
                            .formatted(
                                    node.name(),
                                    node.text(Node.STATE).orElse(""),
                                    node.text(Node.COMMENT).orElse(""))));
        } else {
            listing.print(server, shown, fields()::of);
        }
    }

    private static boolean isUnusable(Status node) {
        String state = node.text(Node.STATE).orElse("");
        return state.contains("down") || state.contains(Node.OFFLINE);
    }

    private Fields fields() {
        Fields fields = new Fields(Node.TABLE);
        return switch (format) {
            case TEXT ->
                fields.withDates(call.invocation().clock().getZone())
                        .withText(Node.JOBS, jobs -> String.join(", ", Status.items(jobs)))
                        .withText(Node.RESERVATIONS, ids -> String.join(", ", Status.items(ids)));
            case JSON -> fields.with(Node.JOBS, jobs -> NodeSummary.jobIds(Status.items(jobs)));
            case DSV -> fields;
        };
    }

    private Set<String> suspendedJobs() {
        Set<String> ids = new HashSet<>();
        new JobReader(call.server(), List.of(), job -> ids.add(job.name()))
                .inQueue("", new JobFilter(new Owners(List.of()), "S", false, true));
        return ids;
    }
}
