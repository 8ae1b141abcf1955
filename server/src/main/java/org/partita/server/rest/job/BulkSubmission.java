package org.partita.server.rest.job;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Bulk;
import org.partita.core.api.Problem;
import org.partita.core.api.Submission;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.server.machine.Caller;
import org.partita.server.rest.http.Exchange;

/**
 * Submits the jobs of one request. Each starts once the one before it has its number, and does not wait for that one's commit: so
 * ids rise in the order given, jobs share commits, and the event loop serves others in between.
 */
final class BulkSubmission {
    private final Context loop;
    private final Submitter submitter;
    private final JobFinder finder;
    private final Caller caller;
    private final List<Submission> jobs;
    private final @Nullable String key;
    private final List<Future<Bulk.Result>> results = new ArrayList<>();
    private final Promise<Void> allBegun = Promise.promise();

    BulkSubmission(Exchange exchange, Submitter submitter, JobFinder finder) {
        this.submitter = submitter;
        this.finder = finder;
        loop = exchange.context().vertx().getOrCreateContext();
        caller = exchange.caller();
        key = exchange.idempotencyKey();
        jobs = exchange.body(Bulk.class).jobs();
        Limit.BULK_JOBS.check(jobs.size());
    }

    Future<Bulk.Answer> run() {
        submitNext();
        return allBegun.future().compose(begun -> Future.all(results)).map(all -> new Bulk.Answer(all.list()));
    }

    private void submitNext() {
        int index = results.size();
        if (index == jobs.size()) {
            allBegun.complete();
            return;
        }
        Promise<Void> turnOver = Promise.promise();
        // No key of a client's holds a space, so this is nobody else's.
        String own = key == null ? null : key + " " + index;
        List<String> warnings = new ArrayList<>();
        results.add(Future.succeededFuture()
                .compose(none -> submitter.submit(caller, jobs.get(index), own, warnings::add, turnOver::tryComplete))
                .andThen(done -> turnOver.tryComplete())
                .compose(finder::idOf)
                .map(id -> new Bulk.Result(id, null, warnings.isEmpty() ? null : warnings))
                .recover(failure -> failure instanceof Refusal refusal
                        ? Future.succeededFuture(new Bulk.Result(null, Problem.of(refusal), null))
                        : Future.failedFuture(failure)));
        turnOver.future().onComplete(over -> loop.runOnContext(next -> submitNext()));
    }
}
