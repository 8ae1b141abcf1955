package org.partita.server.job.http;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.BulkSubmitRequest;
import org.partita.core.api.BulkSubmitRequest.Response;
import org.partita.core.api.ProblemDetails;
import org.partita.core.api.SubmitRequest;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.server.http.RestExchange;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.service.JobSubmitter;
import org.partita.server.state.AuthenticatedCaller;

/**
 * Submits the jobs of one bulk request. Each submission starts once the previous job has its number, without waiting
 * for that job's commit. So ids rise in the given order, jobs share commits, and the event loop serves other requests
 * in between.
 */
final class BulkSubmission {
    private final Context loop;
    private final JobSubmitter submitter;
    private final JobFinder finder;
    private final AuthenticatedCaller caller;
    private final List<SubmitRequest> jobs;
    private final @Nullable String key;
    private final List<Future<BulkSubmitRequest.Result>> results = new ArrayList<>();
    private final Promise<Void> allStarted = Promise.promise();

    BulkSubmission(RestExchange exchange, JobSubmitter submitter, JobFinder finder) {
        this.submitter = submitter;
        this.finder = finder;
        loop = exchange.context().vertx().getOrCreateContext();
        caller = exchange.caller();
        key = exchange.idempotencyKey();
        jobs = exchange.body(BulkSubmitRequest.class).jobs();
        InputLimit.BULK_JOBS.check(jobs.size());
    }

    Future<Response> run() {
        submitNext();
        return allStarted.future().compose(begun -> Future.all(results)).map(all -> new Response(all.list()));
    }

    private void submitNext() {
        int index = results.size();
        if (index == jobs.size()) {
            allStarted.complete();
            return;
        }
        Promise<Void> readyForNext = Promise.promise();
        // A client's idempotency key never contains a space, so this derived key cannot collide with another.
        String jobKey = key == null ? null : key + " " + index;
        List<String> warnings = new ArrayList<>();
        results.add(Future.succeededFuture()
                .compose(none ->
                        submitter.submit(caller, jobs.get(index), jobKey, warnings::add, readyForNext::tryComplete))
                .andThen(done -> readyForNext.tryComplete())
                .compose(finder::idOf)
                .map(id -> new BulkSubmitRequest.Result(id, null, warnings.isEmpty() ? null : warnings))
                .recover(failure -> failure instanceof Refusal refusal
                        ? Future.succeededFuture(new BulkSubmitRequest.Result(null, ProblemDetails.of(refusal), null))
                        : Future.failedFuture(failure)));
        readyForNext.future().onComplete(over -> loop.runOnContext(next -> submitNext()));
    }
}
