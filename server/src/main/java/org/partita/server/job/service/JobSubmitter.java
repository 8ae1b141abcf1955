package org.partita.server.job.service;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.SubmitRequest;
import org.partita.core.error.ErrorCode;
import org.partita.server.hook.ServerHooks;
import org.partita.server.job.command.ReferencedJobs;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.job.store.StoredJobs;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;

/**
 * The one way in for a new job. It applies the script's directives, runs the hooks, routes the job, looks up the jobs
 * that it names, and then executes {@link SubmitJob}. A submission whose idempotency key is in the database, or belongs
 * to a request in flight, returns the earlier job.
 */
public final class JobSubmitter {

    private final ReadView readView;
    private final StoredJobs stored;
    private final AutoRouter autoRouter;
    private final JobFinder finder;
    private final ServerHooks hooks;
    private final ScriptDirectiveReader scripts;
    private final Map<String, Future<Long>> inFlight = new HashMap<>();
    private boolean closed;

    public JobSubmitter(
            ReadView readView,
            StoredJobs stored,
            AutoRouter autoRouter,
            ServerHooks hooks,
            JobFinder finder,
            ScriptDirectiveReader scripts) {
        this.scripts = scripts;
        this.finder = finder;
        this.hooks = hooks;
        this.autoRouter = autoRouter;
        this.readView = readView;
        this.stored = stored;
    }

    /** Refuses all submissions from now on. */
    public void close() {
        closed = true;
    }

    /**
     * Runs the callback when the job gets its number, which is before its commit. It is not run if the submission fails
     * or repeats an earlier one.
     */
    public Future<Long> submit(
            AuthenticatedCaller caller,
            SubmitRequest submitRequest,
            @Nullable String key,
            Consumer<String> warn,
            Runnable onNumbered) {
        if (closed) {
            return Future.failedFuture(ErrorCode.SHUTTING_DOWN.refusal());
        }
        if (!readView.isWritable()) {
            return Future.failedFuture(ErrorCode.NO_DATABASE.refusal());
        }
        if (key == null) {
            return applyDirectivesAndHooks(caller, submitRequest, null, warn)
                    .compose(submitJob -> autoRouter.route(submitJob, routed -> execute(routed, onNumbered)));
        }

        Future<Long> earlier = inFlight.get(key);
        if (earlier != null) {
            return earlier;
        }
        Future<Long> submitted = applyDirectivesAndHooks(caller, submitRequest, key, warn)
                .compose(
                        submitJob -> autoRouter.route(submitJob, routed -> lookUpOrSubmit(routed, key, onNumbered)),
                        refusal -> storedJobOrFail(key, refusal));
        inFlight.put(key, submitted);
        return submitted.andThen(done -> inFlight.remove(key));
    }

    /** Returns the submission as it would reach the state machine, without submitting it. */
    public Future<SubmitJob> dryRun(AuthenticatedCaller caller, SubmitRequest submitRequest) {
        return scripts.read(caller, submitRequest, warning -> {})
                .compose(read -> hooks.queuejob(caller, read, true))
                .compose(acceptedRequest -> autoRouter.route(
                        new SubmitJob(acceptedRequest.caller(), acceptedRequest.request(), null),
                        Future::succeededFuture))
                .compose(routed -> finder.find(
                                ReferencedJobs.namedIn(routed.submitRequest().attributes()), 0)
                        .map(ReferencedJobs::new)
                        .map(routed::with));
    }

    private Future<SubmitJob> applyDirectivesAndHooks(
            AuthenticatedCaller caller, SubmitRequest submitRequest, @Nullable String key, Consumer<String> warn) {
        return scripts.read(caller, submitRequest, warn)
                .compose(read -> hooks.queuejob(caller, read, false))
                .map(acceptedRequest -> new SubmitJob(acceptedRequest.caller(), acceptedRequest.request(), key));
    }

    /**
     * A hook may refuse the retry of a submission that it accepted before, so the stored job takes precedence over the
     * refusal.
     */
    private Future<Long> storedJobOrFail(String key, Throwable refusal) {
        return stored.findByIdempotencyKey(key)
                .compose(earlier -> earlier.map(Future::succeededFuture).orElseGet(() -> Future.failedFuture(refusal)));
    }

    /**
     * The look-up is repeated if the epoch has changed, because a commit of unknown outcome may have landed after it.
     */
    private Future<Long> lookUpOrSubmit(SubmitJob submitJob, String key, Runnable onNumbered) {
        long epoch = readView.epoch();
        return stored.findByIdempotencyKey(key).compose(earlier -> {
            if (earlier.isPresent()) {
                return Future.succeededFuture(earlier.get());
            }
            return readView.epoch() == epoch
                    ? execute(submitJob, onNumbered)
                    : lookUpOrSubmit(submitJob, key, onNumbered);
        });
    }

    private Future<Long> execute(SubmitJob submitJob, Runnable onNumbered) {
        return finder.executeWithRelatives(
                ReferencedJobs.namedIn(submitJob.submitRequest().attributes()), referencedJobs -> {
                    onNumbered.run();
                    return submitJob.with(referencedJobs);
                });
    }
}
