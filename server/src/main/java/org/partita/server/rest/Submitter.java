package org.partita.server.rest;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Submission;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Submit;
import org.partita.server.routing.JobRouter;
import org.partita.server.store.Payloads;
import org.partita.server.writer.Writer;

/** Submits a job unless its idempotency key has been seen, in the database or in a request still under way. */
final class Submitter {

    private final Writer writer;
    private final Payloads payloads;
    private final JobRouter jobRouter;
    private final Map<String, Future<Long>> underWay = new HashMap<>();

    Submitter(Writer writer, Payloads payloads, JobRouter jobRouter) {
        this.jobRouter = jobRouter;
        this.writer = writer;
        this.payloads = payloads;
    }

    Future<Long> submit(Caller caller, Submission submission, @Nullable String key) {
        if (key == null) {
            return jobRouter.route(new Submit(caller, submission, null), writer::execute);
        }

        Future<Long> earlier = underWay.get(key);
        if (earlier != null) {
            return earlier;
        }
        Future<Long> submitted =
                jobRouter.route(new Submit(caller, submission, key), routed -> lookUpOrSubmit(routed, key));
        underWay.put(key, submitted);
        return submitted.andThen(done -> underWay.remove(key));
    }

    /** A look-up proves nothing across terms: a commit of unknown outcome may have landed after it. */
    private Future<Long> lookUpOrSubmit(Submit submit, String key) {
        long epoch = writer.epoch();
        return payloads.jobWithKey(key).compose(stored -> {
            if (stored.isPresent()) {
                return Future.succeededFuture(stored.get());
            }
            return writer.epoch() == epoch ? writer.execute(submit) : lookUpOrSubmit(submit, key);
        });
    }
}
