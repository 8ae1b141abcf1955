package org.partita.commands.qsub;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.invocation.Terminal;
import org.partita.commands.stream.Conduit;
import org.partita.commands.stream.Pump;
import org.partita.core.api.Api;
import org.partita.core.api.JobAction;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.stream.Source;
import org.partita.core.syntax.Failure;

/** -I: joins the caller's terminal to a job, and deletes the job if the caller goes first. */
final class Interactive implements Conduit.Listener {
    private final Call call;
    private final String job;
    private final Pump pump;
    private final Conduit conduit;
    private volatile boolean isSettled;

    private Interactive(Call call, Progress progress) {
        this.call = call;
        job = requireNonNull(progress.job());
        pump = new Pump(call, progress);
        conduit = new Conduit(pump, this);
    }

    static boolean hasTerminal(Call call) {
        Terminal terminal = call.invocation().terminal();
        return terminal.isStdin() && terminal.isStdout();
    }

    static Next start(Call call, Progress progress) {
        return new Interactive(call, progress).attend();
    }

    private Next attend() {
        var unused = call.invocation().gone().thenRun(() -> {
            if (!isSettled) {
                var unusedAnswer = call.server().start(deletion());
            }
        });
        pump.onEndingSignal(signal -> giveUp());
        call.out().line("qsub: waiting for job " + job + " to start");
        conduit.open(job, 0, new Source.Console(Conduit.window(call)));
        return pump.run();
    }

    @Override
    public void opened() {
        call.out().line("qsub: job " + job + " ready\n");
        conduit.mirrorTerminal();
        conduit.feed(() -> pump.end(this::giveUp));
    }

    @Override
    public void ended() {
        pump.end(() -> {
            isSettled = true;
            call.invocation().terminal().setRaw(false);
            call.out().line("\nqsub: job " + job + " completed");
            return JobWait.start(call, job);
        });
    }

    @Override
    public void failed(Refusal why) {
        call.invocation().terminal().setRaw(false);
        throw new Failure(
                1,
                "job " + job
                        + (why.code() == ErrorCode.JOB_FINISHED ? " apparently deleted" : ": " + why.getMessage()));
    }

    private Next giveUp() {
        call.invocation().terminal().setRaw(false);
        call.server().json(deletion());
        isSettled = true;
        throw new Failure(1, "job " + job + " deleted");
    }

    private Request deletion() {
        return Request.post(Api.JOBS + "/delete", new JobAction(List.of(job), false, false, false, null));
    }
}
