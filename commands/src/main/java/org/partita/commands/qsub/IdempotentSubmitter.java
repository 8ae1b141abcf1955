package org.partita.commands.qsub;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.invocation.Invocation;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;

/**
 * Submits a job so that it is stored exactly once. The invocation's id is the idempotency key, so the request can be
 * retried whenever its outcome is unknown.
 */
final class IdempotentSubmitter {
    static final Duration RETRY_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration RETRY_DELAY = Duration.ofMillis(250);

    private static final String UNKNOWN_OUTCOME_HINT =
            "the job may have been stored; look with qstat before submitting it again";

    private final CommandContext context;
    private final DefaultQsubArguments defaults;
    private @Nullable Instant outcomeUnknownSince;

    private IdempotentSubmitter(CommandContext context, QsubCheckpoint checkpoint, List<String> warnings) {
        this.context = context;
        defaults = new DefaultQsubArguments(context, checkpoint, warnings);
    }

    static NextStep start(CommandContext context, QsubCheckpoint checkpoint, List<String> warnings) {
        context.invocation().checkpoint(Json.bytes(checkpoint), Duration.ZERO);
        return new IdempotentSubmitter(context, checkpoint, warnings).send();
    }

    static NextStep resume(CommandContext context, QsubCheckpoint checkpoint) {
        IdempotentSubmitter submitter = new IdempotentSubmitter(context, checkpoint, List.of());
        submitter.outcomeUnknownSince = context.now().toInstant();
        return checkpoint.job() == null ? submitter.send() : submitter.onStored(checkpoint.job());
    }

    private NextStep send() {
        try {
            return onStored(defaults.post(
                            Api.JOBS,
                            request -> context.server()
                                    .json(request.withHeader(
                                            Api.IDEMPOTENCY_HEADER,
                                            context.invocation().id())))
                    .required("id")
                    .asText());
        } catch (ServerUnreachableException e) {
            return retry(
                    e.mayHaveTakenEffect(),
                    outcomeUnknownSince == null
                            ? e
                            : new ServerUnreachableException(e.getMessage() + "; " + UNKNOWN_OUTCOME_HINT));
        } catch (Refusal e) {
            if (e.code() == ErrorCode.NO_DATABASE) {
                return retry(
                        false,
                        outcomeUnknownSince == null
                                ? e
                                : ErrorCode.UNAVAILABLE.because(
                                        "the server cannot reach its database; " + UNKNOWN_OUTCOME_HINT));
            }
            if (e.code() != ErrorCode.UNAVAILABLE) {
                throw e;
            }
            return retry(true, e.because(e.hint() + "; " + UNKNOWN_OUTCOME_HINT));
        }
    }

    /**
     * Inside a job nobody can resubmit by hand, so qsub retries through any outage. Elsewhere it retries only when the
     * outcome is unknown, and only until the timeout.
     */
    private NextStep retry(boolean mayHaveTakenEffect, RuntimeException failure) {
        if (mayHaveTakenEffect && outcomeUnknownSince == null) {
            outcomeUnknownSince = context.now().toInstant();
        }
        boolean inJob = context.invocation().environment().containsKey("PBS_JOBID");
        if (!inJob
                && (outcomeUnknownSince == null
                        || context.now().toInstant().isAfter(outcomeUnknownSince.plus(RETRY_TIMEOUT)))) {
            throw failure;
        }
        return NextStep.after(context.invocation().delay(RETRY_DELAY), this::send);
    }

    private NextStep onStored(String job) {
        QsubCheckpoint checkpoint = defaults.checkpoint();
        if (checkpoint.interactive()) {
            defaults.warnings().forEach(context::warn);
            return InteractiveJobSession.start(context, new QsubCheckpoint(null, job, false, false, true));
        }
        NextStep next = NextStep.DONE;
        if (checkpoint.block()) {
            context.invocation()
                    .checkpoint(
                            Json.bytes(new QsubCheckpoint(null, job, checkpoint.quiet(), true, false)),
                            Invocation.AGENT_RECONNECT_TIMEOUT);
            next = BlockingJobWaiter.start(context, job);
        }
        if (!checkpoint.quiet()) {
            context.out().line(job);
        }
        // Warnings follow the id, for the clients that read stdout and stderr as one stream.
        defaults.warnings().forEach(context::warn);
        return next;
    }
}
