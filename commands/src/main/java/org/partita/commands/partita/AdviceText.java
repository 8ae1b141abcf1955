package org.partita.commands.partita;

import java.util.List;
import org.partita.commands.command.Printer;
import org.partita.core.api.PartitionAdvice;

/** Prints suggested partitions as input for qmgr. */
final class AdviceText {
    private static final int MOST_NAMES = 8;

    private AdviceText() {}

    static void print(Printer out, PartitionAdvice advice) {
        for (PartitionAdvice.Group group : advice.groups()) {
            out.line("# Queues " + some(group.queues()) + " on nodes " + some(group.nodes()) + ": "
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

    private static String some(List<String> names) {
        return names.size() <= MOST_NAMES
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MOST_NAMES)) + " and " + (names.size() - MOST_NAMES) + " more";
    }
}
