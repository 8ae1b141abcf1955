package org.partita.commands.qstat;

import static org.partita.commands.qstat.QstatOptions.*;

import java.util.List;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.OutputFormat;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Arguments;

/** The qstat command, which shows jobs, queues or the server. A failure for one operand does not stop the others. */
public final class Qstat extends CliCommand {
    private static final int UNREACHABLE_STATUS = 255;
    private static final String USAGE = """
            usage:\s
            qstat [-f] [-F json|dsv] [-D delimiter] [-w] [-x] [-p] [-E] [-J] [-t] [job | destination]...
            qstat [-a] [-i|-r|-H] [-T] [-u users] [-n] [-s] [-1] [-G|-M] [-w] [-x] [job | destination]...
            qstat --tree [-x] [-t] [-u users] [job | destination]...
            qstat -Q [-f] [-F json|dsv] [-D delimiter] [-w] [destination]...
            qstat -q [-G|-M] [destination]...
            qstat -B [-f] [-F json|dsv] [-D delimiter] [-w] [server]...
            qstat --version
            """;

    public Qstat() {
        super(
                "qstat",
                "Shows jobs, queues or the server. A destination is queue, queue@server or @server.",
                USAGE,
                ALL);
    }

    @Override
    public int unreachableStatus() {
        return UNREACHABLE_STATUS;
    }

    @Override
    public NextStep run(CommandContext context) {
        QstatMode mode = QstatMode.of(context.arguments());
        List<Refusal> refusals = switch (mode) {
            case SERVER_STATUS -> new QueueAndServerPrinter(context).printServer();
            case QUEUE_STATUS -> new QueueAndServerPrinter(context).printQueues();
            case QUEUE_LIMITS -> new QueueAndServerPrinter(context).printLimits();
            case FULL_JOBS -> new JobStatusPrinter(context, full(context)).print();
            case TREE_JOBS -> new JobStatusPrinter(context, new TreeJobLayout(context.out())).print();
            case ALTERNATE_JOBS -> new JobStatusPrinter(context, alternate(context)).print();
            case DEFAULT_JOBS ->
                new JobStatusPrinter(
                                context,
                                new DefaultJobLayout(
                                        context.out(),
                                        context.arguments().has(WIDE),
                                        context.arguments().has(PERCENT)))
                        .print();
        };
        refusals.forEach(refusal -> context.printError(refusal.getMessage()));
        return refusals.isEmpty()
                ? NextStep.DONE
                : NextStep.exit(refusals.get(refusals.size() - 1).code().exitCode());
    }

    private static JobLayout full(CommandContext context) {
        return new FullJobLayout(
                listing(context, "Job Id: ", "Jobs"), context.zone(), OutputFormat.of(context.arguments()));
    }

    private static JobLayout alternate(CommandContext context) {
        Arguments given = context.arguments();
        boolean wide = given.has(WIDE);
        return new AlternateJobLayout(
                context.out(),
                wide,
                unit(given),
                new JobRowNotes(given.has(HOSTS), given.has(COMMENTS), given.has(ONE_LINE), wide),
                given.has(ESTIMATES) ? new EstimatedStartColumn(context.now(), wide) : null);
    }
}
