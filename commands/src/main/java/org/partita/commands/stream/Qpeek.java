package org.partita.commands.stream;

import java.time.Duration;
import java.util.List;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.query.PbsDestination;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.stream.StreamSource;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The qpeek command, which shows the output of a running job. */
public final class Qpeek extends CliCommand {
    private static final Duration OUTAGE_TIMEOUT = Duration.ofSeconds(2);
    private static final Option FOLLOW = Option.flag("-f", "Wait for the job to start, and go on until it ends");
    private static final Option ERRORS = Option.flag("-e", "Show its standard error instead");

    public Qpeek() {
        super("qpeek", "Shows what a running job has written to its standard output.", """
            usage: qpeek [-f] [-e] job_identifier
                   qpeek --version
            """, List.of(FOLLOW, ERRORS));
    }

    @Override
    public NextStep run(CommandContext context) {
        if (context.arguments().operands().size() != 1) {
            throw new UsageError();
        }
        String job = context.arguments().ids().get(0);
        if (!PbsDestination.belongsToThisServer(context.server(), job)) {
            throw ErrorCode.UNKNOWN_JOB.about(job);
        }
        boolean follows = context.arguments().has(FOLLOW);
        CommandEventLoop loop = new CommandEventLoop(context, job);
        JobStreamClient stream = new JobStreamClient(loop, new JobStreamClient.Listener() {
            @Override
            public void ended() {
                loop.end(() -> NextStep.DONE);
            }

            @Override
            public void failed(Refusal why) {
                throw why.code() == ErrorCode.INTERNAL ? new CommandFailure(1, why.line()) : why.about(job);
            }
        });
        (follows ? stream : stream.withOutageTimeout(OUTAGE_TIMEOUT))
                .open(job, 0, new StreamSource.OutputFile(context.arguments().has(ERRORS), follows));
        return loop.run();
    }
}
