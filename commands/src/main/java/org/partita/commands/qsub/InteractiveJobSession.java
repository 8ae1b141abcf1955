package org.partita.commands.qsub;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.invocation.CallerTerminal;
import org.partita.commands.stream.CommandEventLoop;
import org.partita.commands.stream.JobStreamClient;
import org.partita.core.api.Api;
import org.partita.core.api.JobActionRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.stream.StreamSource;
import org.partita.core.syntax.CommandFailure;

/**
 * Implements qsub -I. It connects the caller's terminal to a job, and deletes the job if the caller disconnects first.
 */
final class InteractiveJobSession implements JobStreamClient.Listener {
    private final CommandContext context;
    private final String job;
    private final CommandEventLoop loop;
    private final JobStreamClient stream;
    private volatile boolean jobEndedOrDeleted;

    private InteractiveJobSession(CommandContext context, QsubCheckpoint checkpoint) {
        this.context = context;
        job = requireNonNull(checkpoint.job());
        loop = new CommandEventLoop(context, checkpoint);
        stream = new JobStreamClient(loop, this);
    }

    static boolean hasTerminal(CommandContext context) {
        CallerTerminal terminal = context.invocation().terminal();
        return terminal.isStdinTty() && terminal.isStdoutTty();
    }

    static NextStep start(CommandContext context, QsubCheckpoint checkpoint) {
        return new InteractiveJobSession(context, checkpoint).attach();
    }

    private NextStep attach() {
        var unused = context.invocation().disconnected().thenRun(() -> {
            if (!jobEndedOrDeleted) {
                var unusedAnswer = context.server().sendAsync(deleteRequest());
            }
        });
        loop.onTerminatingSignal(signal -> deleteJobAndFail());
        context.out().line("qsub: waiting for job " + job + " to start");
        stream.open(
                job, 0, new StreamSource.Console(context.invocation().terminal().size()));
        return loop.run();
    }

    @Override
    public void opened() {
        context.out().line("qsub: job " + job + " ready\n");
        stream.attachTerminal();
        stream.forwardStdin(() -> loop.end(this::deleteJobAndFail));
    }

    @Override
    public void ended() {
        loop.end(() -> {
            jobEndedOrDeleted = true;
            context.invocation().terminal().setRaw(false);
            context.out().line("\nqsub: job " + job + " completed");
            return BlockingJobWaiter.start(context, job);
        });
    }

    @Override
    public void failed(Refusal why) {
        context.invocation().terminal().setRaw(false);
        throw new CommandFailure(
                1,
                "job " + job
                        + (why.code() == ErrorCode.JOB_FINISHED ? " apparently deleted" : ": " + why.getMessage()));
    }

    private NextStep deleteJobAndFail() {
        context.invocation().terminal().setRaw(false);
        context.server().json(deleteRequest());
        jobEndedOrDeleted = true;
        throw new CommandFailure(1, "job " + job + " deleted");
    }

    private ApiRequest deleteRequest() {
        return ApiRequest.post(Api.JOBS + "/delete", new JobActionRequest(List.of(job), false, false, false, null));
    }
}
