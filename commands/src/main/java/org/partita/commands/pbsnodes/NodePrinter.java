package org.partita.commands.pbsnodes;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.AttributeFormatter;
import org.partita.commands.layout.ObjectListing;
import org.partita.commands.layout.OutputFormat;
import org.partita.commands.layout.TextListing;
import org.partita.commands.query.JobListReader;
import org.partita.commands.query.JobQueryFilter;
import org.partita.commands.query.OwnerFilter;
import org.partita.core.cluster.Node;
import org.partita.core.syntax.Arguments;

/** Prints hosts or nodes in the layout that the command line asks for. */
final class NodePrinter {
    private static final int INDENT = 5;

    private final CommandContext context;
    private final Arguments arguments;
    private final OutputFormat format;

    NodePrinter(CommandContext context) {
        this.context = context;
        this.arguments = context.arguments();
        this.format = OutputFormat.of(arguments);
    }

    /** Prints the hosts, each of which is given as the list of its nodes. */
    void print(String server, List<List<ApiObject>> hosts) {
        boolean byNode = arguments.has(Pbsnodes.BY_NODE) || arguments.has(Pbsnodes.NODES_OF_HOST);
        boolean onlyUnusable = arguments.has(Pbsnodes.UNUSABLE);
        List<ApiObject> shown = (byNode ? hosts.stream().flatMap(List::stream).map(List::of) : hosts.stream())
                .filter(nodes ->
                        !nodes.isEmpty() && (!onlyUnusable || nodes.stream().allMatch(NodePrinter::isUnusable)))
                .map(NodesByHost::merge)
                .toList();
        ObjectListing listing =
                OutputFormat.listing(context, new TextListing(context.out(), "", INDENT, false), "nodes", "Name=");
        if (arguments.has(Pbsnodes.SUMMARY)) {
            NodeSummaryTable summary = arguments.has(Pbsnodes.JOBS)
                    ? NodeSummaryTable.ofJobs(suspendedJobs())
                    : NodeSummaryTable.ofHardware();
            if (format == OutputFormat.TEXT) {
                summary.print(context.out(), shown, arguments.has(Pbsnodes.UNCUT));
            } else {
                listing.print(server, shown, summary::fields);
            }
        } else if (onlyUnusable && format == OutputFormat.TEXT) {
            shown.forEach(node -> context.out()
                    .line("%-20s %s %s"
                            .formatted(
                                    node.name(),
                                    node.text(Node.STATE).orElse(""),
                                    node.text(Node.COMMENT).orElse(""))));
        } else {
            listing.print(server, shown, formatter()::toFields);
        }
    }

    private static boolean isUnusable(ApiObject node) {
        String state = node.text(Node.STATE).orElse("");
        return state.contains("down") || state.contains(Node.OFFLINE);
    }

    private AttributeFormatter formatter() {
        AttributeFormatter formatter = new AttributeFormatter(Node.TABLE);
        return switch (format) {
            case TEXT ->
                formatter
                        .withDates(context.zone())
                        .withTextConversion(Node.JOBS, jobs -> String.join(", ", ApiObject.items(jobs)))
                        .withTextConversion(Node.RESERVATIONS, ids -> String.join(", ", ApiObject.items(ids)));
            case JSON -> formatter.withConversion(Node.JOBS, jobs -> NodeSummaryTable.jobIds(ApiObject.items(jobs)));
            case DSV -> formatter;
        };
    }

    private Set<String> suspendedJobs() {
        Set<String> ids = new HashSet<>();
        new JobListReader(context.server(), List.of(), job -> ids.add(job.name()))
                .readQueue("", new JobQueryFilter(new OwnerFilter(List.of()), "S", false, true));
        return ids;
    }
}
