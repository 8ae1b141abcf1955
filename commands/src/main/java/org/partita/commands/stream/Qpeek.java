package org.partita.commands.stream;

import java.time.Duration;
import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.stream.Source;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qpeek. */
public final class Qpeek implements Command {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Option FOLLOW = Option.flag("-f", "Wait for the job to start, and go on until it ends");
    private static final Option ERRORS = Option.flag("-e", "Show its standard error instead");
    private static final Syntax SYNTAX = new Syntax(
            "qpeek", "Shows what a running job has written to its standard output.", """
            usage: qpeek [-f] [-e] job_identifier
                   qpeek --version
            """, List.of(FOLLOW, ERRORS));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        if (call.arguments().operands().size() != 1) {
            throw new UsageError();
        }
        String job = call.arguments().ids().get(0);
        if (!Destination.isOfServer(call.server(), job)) {
            throw ErrorCode.UNKNOWN_JOB.about(job);
        }
        boolean follows = call.arguments().has(FOLLOW);
        Pump pump = new Pump(call, job);
        Conduit conduit = new Conduit(pump, new Conduit.Listener() {
            @Override
            public void ended() {
                pump.end(() -> Next.DONE);
            }

            @Override
            public void failed(Refusal why) {
                throw why.code() == ErrorCode.INTERNAL ? new Failure(1, why.line()) : why.about(job);
            }
        });
        (follows ? conduit : conduit.withPatience(PATIENCE))
                .open(job, 0, new Source.OutputFile(call.arguments().has(ERRORS), follows));
        return pump.run();
    }
}
