package org.partita.server.rest.job;

import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.JobTrace;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.status.JobComments;
import org.partita.server.store.JobEvents;
import org.partita.server.writer.Writer;

/** A job's events, for those who may see the job. */
public record JobEventRoute(Writer writer, JobFinder finder, JobEvents events, JobComments comments) {

    public void addTo(Routes routes) {
        routes.add(
                Route.get("traceJob", Api.JOBS + "/:id" + Api.EVENTS, "Tell what has happened to a job")
                        .answers(JobTrace.class),
                this::show);
    }

    private Future<Void> show(Exchange exchange) {
        long id = JobFinder.number(exchange.pathParameter("id"));
        return finder.find(List.of(id), 0)
                .compose(found -> events.of(id).map(all -> trace(exchange.caller(), id, found.get(id), all)))
                .compose(exchange::answer);
    }

    private JobTrace trace(Caller caller, long id, @Nullable Job job, List<JobTrace.Event> all) {
        if (job == null && all.isEmpty()) {
            throw ErrorCode.UNKNOWN_JOB.refusal();
        }
        ClusterState view = writer.view();
        Audience audience = Audience.of(caller, writer.role(caller), List.of());
        if (job == null
                ? audience.seesOnlyOwnJobs(view.server()) && !submitted(caller, all.get(0))
                : !audience.maySee(view.server(), job)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        boolean cut = all.size() > JobEvents.MOST;
        return new JobTrace(
                job == null
                        ? JobIds.format(id, view.server().name())
                        : JobIds.format(job, view.server().name()),
                all.subList(cut ? 1 : 0, all.size()),
                cut,
                view.jobOrSubjob(id)
                        .filter(Job::isPending)
                        .map(live -> comments.comment(view, live))
                        .orElse(null));
    }

    /** Only its first event tells whose a job was once it has left history. */
    private static boolean submitted(Caller caller, JobTrace.Event first) {
        return first.action().equals(Action.SUBMITTED.text())
                && Owner.userOf(first.actor()).equals(caller.user());
    }
}
