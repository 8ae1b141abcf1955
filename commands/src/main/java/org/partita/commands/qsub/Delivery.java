package org.partita.commands.qsub;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Unreachable;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;

/**
 * Gets a job stored exactly once. The invocation's id is the idempotency key, so the submission can be sent again
 * whenever its outcome is unknown.
 */
final class Delivery {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration PAUSE = Duration.ofMillis(250);
    /** Long, since a host may have thousands of waiting commands and no room for a JVM for each. */
    private static final Duration WAIT_FOR_AGENT = Duration.ofMinutes(10);

    private static final String DOUBT = "the job may have been stored; look with qstat before submitting it again";

    private final Call call;
    private final SiteDefaults defaults;
    private @Nullable Instant inDoubtSince;

    private Delivery(Call call, Progress progress, List<String> warnings) {
        this.call = call;
        defaults = new SiteDefaults(call, progress, warnings);
    }

    static Next start(Call call, Progress progress, List<String> warnings) {
        call.invocation().checkpoint(Json.bytes(progress), Duration.ZERO);
        return new Delivery(call, progress, warnings).send();
    }

    static Next resume(Call call, Progress progress) {
        Delivery delivery = new Delivery(call, progress, List.of());
        delivery.inDoubtSince = delivery.now();
        return progress.job() == null ? delivery.send() : delivery.stored(progress.job());
    }

    private Next send() {
        try {
            return stored(defaults.post(
                            Api.JOBS,
                            request -> call.server()
                                    .json(request.withHeader(
                                            Api.IDEMPOTENCY_HEADER,
                                            call.invocation().id())))
                    .required("id")
                    .asText());
        } catch (Unreachable e) {
            return retry(
                    e.mayHaveTakenEffect(), inDoubtSince == null ? e : new Unreachable(e.getMessage() + "; " + DOUBT));
        } catch (Refusal e) {
            if (e.code() == ErrorCode.NO_DATABASE) {
                return retry(
                        false,
                        inDoubtSince == null
                                ? e
                                : ErrorCode.UNAVAILABLE.because("the server cannot reach its database; " + DOUBT));
            }
            if (e.code() != ErrorCode.UNAVAILABLE) {
                throw e;
            }
            return retry(true, e.because(e.hint() + "; " + DOUBT));
        }
    }

    /** A job has nobody to try again for it, so there qsub waits out any outage. */
    private Next retry(boolean mayHaveTakenEffect, RuntimeException failure) {
        if (mayHaveTakenEffect && inDoubtSince == null) {
            inDoubtSince = now();
        }
        boolean inJob = call.invocation().environment().containsKey("PBS_JOBID");
        if (!inJob && (inDoubtSince == null || now().isAfter(inDoubtSince.plus(PATIENCE)))) {
            throw failure;
        }
        return Next.after(call.invocation().delay(PAUSE), this::send);
    }

    private Next stored(String job) {
        Progress progress = defaults.progress();
        if (progress.interactive()) {
            defaults.warnings().forEach(call::warn);
            return Interactive.start(call, new Progress(null, job, false, false, true));
        }
        Next next = Next.DONE;
        if (progress.block()) {
            call.invocation()
                    .checkpoint(Json.bytes(new Progress(null, job, progress.quiet(), true, false)), WAIT_FOR_AGENT);
            next = JobWait.start(call, job);
        }
        if (!progress.quiet()) {
            call.out().line(job);
        }
        // After the id, for the clients that read both streams as one.
        defaults.warnings().forEach(call::warn);
        return next;
    }

    private Instant now() {
        return call.invocation().clock().instant();
    }
}
