package org.partita.commands.partita;

import java.util.List;
import org.partita.commands.command.OutputPrinter;
import org.partita.core.api.PartitionAdvice;

/** Prints suggested partitions as input for qmgr. */
final class PartitionAdvicePrinter {
    private static final int MAX_LISTED_NAMES = 8;

    private PartitionAdvicePrinter() {}

    static void print(OutputPrinter out, PartitionAdvice advice) {
        for (PartitionAdvice.Group group : advice.groups()) {
            out.line("# Queues " + abbreviate(group.queues()) + " on nodes " + abbreviate(group.nodes()) + ": "
                    + (group.partition() == null
                            ? "the group stays with the default scheduler, since " + group.staysBecause()
                            : "partition " + group.partition()));
        }
        advice.notes().forEach(note -> out.line("# " + note));
        if (advice.groups().size() < 2) {
            out.line("# Nothing to split: the queues that are in no partition do not fall into separate groups.");
        }
        advice.directives().forEach(out::line);
    }

    private static String abbreviate(List<String> names) {
        return names.size() <= MAX_LISTED_NAMES
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MAX_LISTED_NAMES)) + " and " + (names.size() - MAX_LISTED_NAMES)
                        + " more";
    }
}
