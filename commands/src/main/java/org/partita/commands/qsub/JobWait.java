package org.partita.commands.qsub;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.LongPoll;
import org.partita.commands.command.Next;
import org.partita.commands.invocation.Signal;
import org.partita.core.job.JobAttributes;
import org.partita.core.syntax.Failure;

/** -W block=true: waits for a job through any outage, holding no thread, and exits as the job did. */
final class JobWait {
    private static final int NO_STATUS = 3;

    private static final Set<Signal> ENDING =
            EnumSet.of(Signal.HANGUP, Signal.INTERRUPT, Signal.QUIT, Signal.TERMINATE);

    private static final String FIELDS = String.join(
            ",",
            JobAttributes.STATE.name(),
            JobAttributes.EXIT_STATUS.name(),
            JobAttributes.STAGEOUT_STATUS.name(),
            JobAttributes.COMMENT.name());

    private final Call call;
    private final LongPoll poll;
    private final String job;
    private volatile @Nullable Signal signal;
    private volatile CompletableFuture<?> awaited;

    private JobWait(Call call, String job) {
        this.call = call;
        poll = new LongPoll(call, job, this::after);
        this.job = job;
        awaited = CompletableFuture.completedFuture(job);
    }

    /** Asks the server only after the caller's output has gone out, so that the id is printed whatever follows. */
    static Next start(Call call, String job) {
        JobWait wait = new JobWait(call, job);
        call.invocation().onSignal(ENDING, wait::interrupt);
        return wait.after(wait.awaited, wait::ask);
    }

    private Next ask() {
        return poll.ask(
                Request.waitingFor(job, ChronoUnit.FOREVER.getDuration()).with("fields", FIELDS),
                status -> status.path(JobAttributes.STATE.name()).asText().equals("F") ? exit(status) : ask(),
                this::ask);
    }

    private Next exit(JsonNode status) {
        if (status.path(JobAttributes.STAGEOUT_STATUS.name()).asInt(1) == 0) {
            call.complain(job + " has undelivered files: "
                    + status.path(JobAttributes.COMMENT.name()).asText());
        }
        if (status.has("deleted_by")) {
            throw new Failure(
                    NO_STATUS,
                    job + " Job to be deleted at request of "
                            + status.path("deleted_by").asText());
        }
        return Next.exit(status.path(JobAttributes.EXIT_STATUS.name()).asInt(NO_STATUS) & 0xff);
    }

    private Next after(CompletableFuture<?> event, Supplier<Next> step) {
        awaited = event;
        if (signal != null) {
            event.cancel(false);
        }
        return Next.after(event, () -> {
            Signal caught = signal;
            if (caught != null) {
                throw new Failure(NO_STATUS, "wait for job " + job + " interrupted by signal " + caught.number());
            }
            return step.get();
        });
    }

    private void interrupt(Signal caught) {
        signal = caught;
        awaited.cancel(false);
    }
}
