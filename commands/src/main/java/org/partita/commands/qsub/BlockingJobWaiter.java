package org.partita.commands.qsub;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.LongPoll;
import org.partita.commands.command.NextStep;
import org.partita.commands.invocation.CatchableSignal;
import org.partita.core.job.JobAttributes;
import org.partita.core.syntax.CommandFailure;

/**
 * Implements -W block=true. It waits for a job through any outage without occupying a thread, and exits with the job's
 * status.
 */
final class BlockingJobWaiter {
    private static final int NO_STATUS = 3;

    private static final String FIELDS = String.join(
            ",",
            JobAttributes.STATE.name(),
            JobAttributes.EXIT_STATUS.name(),
            JobAttributes.STAGEOUT_STATUS.name(),
            JobAttributes.COMMENT.name());

    private final CommandContext context;
    private final LongPoll poll;
    private final String job;
    private volatile @Nullable CatchableSignal signal;
    private volatile CompletableFuture<?> awaited;

    private BlockingJobWaiter(CommandContext context, String job) {
        this.context = context;
        poll = new LongPoll(context, job, this::afterUnlessSignalled);
        this.job = job;
        awaited = CompletableFuture.completedFuture(job);
    }

    /**
     * Polls the server only after the caller's output has been flushed, so that the id is printed whatever happens
     * next.
     */
    static NextStep start(CommandContext context, String job) {
        BlockingJobWaiter wait = new BlockingJobWaiter(context, job);
        context.invocation().onSignal(CatchableSignal.TERMINATING, wait::interrupt);
        return wait.afterUnlessSignalled(wait.awaited, wait::pollJob);
    }

    private NextStep pollJob() {
        return poll.send(
                ApiRequest.waitForJob(job, ChronoUnit.FOREVER.getDuration()).withQuery("fields", FIELDS),
                status -> status.path(JobAttributes.STATE.name()).asText().equals("F") ? exit(status) : pollJob(),
                this::pollJob);
    }

    private NextStep exit(JsonNode status) {
        if (status.path(JobAttributes.STAGEOUT_STATUS.name()).asInt(1) == 0) {
            context.printError(job + " has undelivered files: "
                    + status.path(JobAttributes.COMMENT.name()).asText());
        }
        if (status.has("deleted_by")) {
            throw new CommandFailure(
                    NO_STATUS,
                    job + " Job to be deleted at request of "
                            + status.path("deleted_by").asText());
        }
        return NextStep.exit(status.path(JobAttributes.EXIT_STATUS.name()).asInt(NO_STATUS) & 0xff);
    }

    private NextStep afterUnlessSignalled(CompletableFuture<?> event, Supplier<NextStep> step) {
        awaited = event;
        if (signal != null) {
            event.cancel(false);
        }
        return NextStep.after(event, () -> {
            CatchableSignal caught = signal;
            if (caught != null) {
                throw new CommandFailure(
                        NO_STATUS, "wait for job " + job + " interrupted by signal " + caught.number());
            }
            return step.get();
        });
    }

    private void interrupt(CatchableSignal caught) {
        signal = caught;
        awaited.cancel(false);
    }
}
