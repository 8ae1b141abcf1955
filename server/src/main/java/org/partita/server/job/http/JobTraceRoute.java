package org.partita.server.job.http;

import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.JobTrace;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.http.JobViewer;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.status.JobComments;
import org.partita.server.job.store.JobTraceReader;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.writer.ReadView;

/** The route behind tracejob, which lists a job's events for callers who may see the job. */
public record JobTraceRoute(ReadView readView, JobFinder finder, JobTraceReader events, JobComments comments) {

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("traceJob", Api.JOBS + "/:id" + Api.EVENTS, "Tell what has happened to a job")
                        .returns(JobTrace.class),
                this::show);
    }

    private Future<Void> show(RestExchange exchange) {
        long id = JobFinder.parseId(exchange.pathParameter("id"));
        return finder.find(List.of(id), 0)
                .compose(found -> events.eventsOf(id).map(all -> trace(exchange.caller(), id, found.get(id), all)))
                .compose(exchange::respond);
    }

    private JobTrace trace(AuthenticatedCaller caller, long id, @Nullable Job job, List<JobTrace.Event> all) {
        if (job == null && all.isEmpty()) {
            throw ErrorCode.UNKNOWN_JOB.refusal();
        }
        ClusterState view = readView.view();
        JobViewer viewer = JobViewer.of(caller, readView.roleOf(caller), List.of());
        if (job == null
                ? viewer.seesOnlyOwnJobs(view.server()) && !wasSubmittedBy(caller, all.get(0))
                : !viewer.maySee(view.server(), job)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        boolean truncated = all.size() > JobTraceReader.MAX_EVENTS;
        return new JobTrace(
                job == null
                        ? JobIds.format(id, view.server().name())
                        : JobIds.format(job, view.server().name()),
                all.subList(truncated ? 1 : 0, all.size()),
                truncated,
                view.jobOrSubjob(id)
                        .filter(Job::isPending)
                        .map(live -> comments.comment(view, live))
                        .orElse(null));
    }

    /** Once a job has been purged from history, only its first event says who owned it. */
    private static boolean wasSubmittedBy(AuthenticatedCaller caller, JobTrace.Event first) {
        return first.action().equals(ChangeAction.SUBMITTED.text())
                && Actor.parse(first.actor()) instanceof Actor.ByUser by
                && by.user().equals(caller.user());
    }
}
