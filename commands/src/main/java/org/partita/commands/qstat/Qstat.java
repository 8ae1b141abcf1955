package org.partita.commands.qstat;

import static org.partita.commands.qstat.Options.*;

import java.time.ZonedDateTime;
import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.layout.Format;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Syntax;

/** Shows jobs, queues or the server. An operand that fails does not stop the others. */
public final class Qstat implements Command {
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
    private static final Syntax SYNTAX = new Syntax(
            "qstat", "Shows jobs, queues or the server. A destination is queue, queue@server or @server.", USAGE, ALL);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int unreachableStatus() {
        return UNREACHABLE_STATUS;
    }

    @Override
    public Next run(Call call) {
        Mode mode = Mode.of(call.arguments());
        List<Refusal> refusals = switch (mode) {
            case SERVER_STATUS -> new ObjectReport(call).server();
            case QUEUE_STATUS -> new ObjectReport(call).queues();
            case QUEUE_LIMITS -> new ObjectReport(call).limits();
            case FULL_JOBS -> new JobReport(call, full(call)).print();
            case TREE_JOBS -> new JobReport(call, new TreeJobs(call.out())).print();
            case ALTERNATE_JOBS -> new JobReport(call, alternate(call)).print();
            case DEFAULT_JOBS ->
                new JobReport(
                                call,
                                new DefaultJobs(
                                        call.out(),
                                        call.arguments().has(WIDE),
                                        call.arguments().has(PERCENT)))
                        .print();
        };
        refusals.forEach(refusal -> call.complain(refusal.getMessage()));
        return refusals.isEmpty()
                ? Next.DONE
                : Next.exit(refusals.get(refusals.size() - 1).code().exitCode());
    }

    private static JobLayout full(Call call) {
        return new FullJobs(
                listing(call, "Job Id: ", "Jobs"), call.invocation().clock().getZone(), Format.of(call.arguments()));
    }

    private static JobLayout alternate(Call call) {
        Arguments given = call.arguments();
        boolean wide = given.has(WIDE);
        return new AlternateJobs(
                call.out(),
                wide,
                unit(given),
                new JobNotes(given.has(HOSTS), given.has(COMMENTS), given.has(ONE_LINE), wide),
                given.has(ESTIMATES)
                        ? new StartEstimates(ZonedDateTime.now(call.invocation().clock()), wide)
                        : null);
    }
}
