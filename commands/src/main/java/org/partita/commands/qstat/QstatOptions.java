package org.partita.commands.qstat;

import java.util.List;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.ObjectListing;
import org.partita.commands.layout.OutputFormat;
import org.partita.commands.layout.TextListing;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;

final class QstatOptions {
    static final Option FULL = Option.flag("-f", "Show every attribute");
    static final Option WIDE = Option.flag("-w", "Widen the columns; with -f, do not wrap lines");
    static final Option HISTORY = Option.flag("-x", "Include finished jobs");
    static final Option FINISHED = Option.flag("-H", "Only finished jobs");
    static final Option IDLE = Option.flag("-i", "Only queued, held and waiting jobs");
    static final Option RUNNING = Option.flag("-r", "Only running jobs");
    static final Option USERS = Option.withValue("-u", "USERS", "Only the jobs of these users: user[@host],...");
    static final Option ARRAYS = Option.flag("-J", "Only job arrays; with -t, only their subjobs");
    static final Option SUBJOBS = Option.flag("-t", "Include the subjobs of job arrays");
    static final Option BY_ID = Option.flag("-E", "Sort the jobs that are named by their numbers");
    static final Option TREE = Option.flag("--tree", "Show each job under its parent, with what its subtree has used");
    static final Option PERCENT = Option.flag("-p", "Show how much of its time each job has used");
    static final Option ALTERNATE = Option.flag("-a", "Show what jobs ask for: the alternate layout");
    static final Option HOSTS = Option.flag("-n", "Add where each job runs");
    static final Option COMMENTS = Option.flag("-s", "Add each job's comment, which says why it waits");
    static final Option ONE_LINE = Option.flag("-1", "Keep -n or -s on the job's line; with -f, do not wrap lines");
    static final Option ESTIMATES = Option.flag("-T", "Show when jobs should start, and sort by it");
    static final Option GIGABYTES = Option.flag("-G", "Show memory in gigabytes");
    static final Option MEGAWORDS = Option.flag("-M", "Show memory in megawords of 8 bytes");
    static final Option QUEUES = Option.flag("-Q", "Show queues");
    static final Option LIMITS = Option.flag("-q", "Show queues and their limits");
    static final Option SERVER = Option.flag("-B", "Show the server");

    static final List<Option> ALL = List.of(
            FULL,
            OutputFormat.OPTION,
            OutputFormat.DELIMITER,
            WIDE,
            HISTORY,
            FINISHED,
            IDLE,
            RUNNING,
            USERS,
            ARRAYS,
            SUBJOBS,
            BY_ID,
            TREE,
            PERCENT,
            ALTERNATE,
            HOSTS,
            COMMENTS,
            ONE_LINE,
            ESTIMATES,
            GIGABYTES,
            MEGAWORDS,
            QUEUES,
            LIMITS,
            SERVER);

    private QstatOptions() {}

    static MemoryDisplayUnit unit(Arguments arguments) {
        if (arguments.has(GIGABYTES)) {
            return MemoryDisplayUnit.GIGABYTES;
        }
        return arguments.has(MEGAWORDS) ? MemoryDisplayUnit.MEGAWORDS : MemoryDisplayUnit.AS_GIVEN;
    }

    static boolean isFull(Arguments arguments) {
        return arguments.has(FULL) || arguments.has(OutputFormat.OPTION);
    }

    /** Creates the listing for -f. The title is the text that PBS puts before each name. */
    static ObjectListing listing(CommandContext context, String title, String jsonKey) {
        boolean wraps = !context.arguments().has(WIDE) && !context.arguments().has(ONE_LINE);
        return OutputFormat.listing(context, new TextListing(context.out(), title, 4, wraps), jsonKey, title);
    }
}
