package org.partita.server.rest.job;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Submission;
import org.partita.core.error.ErrorCode;
import org.partita.server.hook.RequestHooks;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Relatives;
import org.partita.server.machine.job.Submit;
import org.partita.server.routing.JobRouter;
import org.partita.server.store.Payloads;
import org.partita.server.writer.Writer;

/** Submits a job unless its idempotency key has been seen, in the database or in a request still under way. */
public final class Submitter {

    private final Writer writer;
    private final Payloads payloads;
    private final JobRouter jobRouter;
    private final JobFinder finder;
    private final RequestHooks hooks;
    private final ScriptReader scripts;
    private final Map<String, Future<Long>> underWay = new HashMap<>();
    private boolean closed;

    public Submitter(
            Writer writer,
            Payloads payloads,
            JobRouter jobRouter,
            RequestHooks hooks,
            JobFinder finder,
            ScriptReader scripts) {
        this.scripts = scripts;
        this.finder = finder;
        this.hooks = hooks;
        this.jobRouter = jobRouter;
        this.writer = writer;
        this.payloads = payloads;
    }

    /** Takes no job from now on. */
    public void close() {
        closed = true;
    }

    /** Calls back, unless it fails or repeats an earlier one, when the job takes its number, which is before its commit. */
    Future<Long> submit(
            Caller caller, Submission submission, @Nullable String key, Consumer<String> warn, Runnable numbered) {
        if (closed) {
            return Future.failedFuture(ErrorCode.SHUTTING_DOWN.refusal());
        }
        if (!writer.isWritable()) {
            return Future.failedFuture(ErrorCode.NO_DATABASE.refusal());
        }
        if (key == null) {
            return hooked(caller, submission, null, warn)
                    .compose(submit -> jobRouter.route(submit, routed -> execute(routed, numbered)));
        }

        Future<Long> earlier = underWay.get(key);
        if (earlier != null) {
            return earlier;
        }
        Future<Long> submitted = hooked(caller, submission, key, warn)
                .compose(
                        submit -> jobRouter.route(submit, routed -> lookUpOrSubmit(routed, key, numbered)),
                        refusal -> unlessStored(key, refusal));
        underWay.put(key, submitted);
        return submitted.andThen(done -> underWay.remove(key));
    }

    /** The submission as it would reach the state machine. */
    Future<Submit> rehearse(Caller caller, Submission submission) {
        return scripts.read(caller, submission, warning -> {})
                .compose(read -> hooks.queuejob(caller, read, true))
                .compose(passed ->
                        jobRouter.route(new Submit(passed.caller(), passed.request(), null), Future::succeededFuture))
                .compose(routed -> finder.find(
                                Relatives.namedIn(routed.submission().attributes()), 0)
                        .map(Relatives::new)
                        .map(routed::with));
    }

    private Future<Submit> hooked(Caller caller, Submission submission, @Nullable String key, Consumer<String> warn) {
        return scripts.read(caller, submission, warn)
                .compose(read -> hooks.queuejob(caller, read, false))
                .map(passed -> new Submit(passed.caller(), passed.request(), key));
    }

    /** Hooks may refuse the repeat of a submission that they have let through. */
    private Future<Long> unlessStored(String key, Throwable refusal) {
        return payloads.jobWithKey(key)
                .compose(stored -> stored.map(Future::succeededFuture).orElseGet(() -> Future.failedFuture(refusal)));
    }

    /** A look-up proves nothing across terms: a commit of unknown outcome may have landed after it. */
    private Future<Long> lookUpOrSubmit(Submit submit, String key, Runnable numbered) {
        long epoch = writer.epoch();
        return payloads.jobWithKey(key).compose(stored -> {
            if (stored.isPresent()) {
                return Future.succeededFuture(stored.get());
            }
            return writer.epoch() == epoch ? execute(submit, numbered) : lookUpOrSubmit(submit, key, numbered);
        });
    }

    private Future<Long> execute(Submit submit, Runnable numbered) {
        return finder.execute(Relatives.namedIn(submit.submission().attributes()), relatives -> {
            numbered.run();
            return submit.with(relatives);
        });
    }
}
