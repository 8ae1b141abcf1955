package org.partita.server.job;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.hook.ServerHooks;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.command.EnforceRunClaims;
import org.partita.server.job.command.QueueDueJobs;
import org.partita.server.job.estimate.ResourceEstimateRoute;
import org.partita.server.job.estimate.SimilarRunFinder;
import org.partita.server.job.http.JobControlRoutes;
import org.partita.server.job.http.JobJsonRenderer;
import org.partita.server.job.http.JobListRoute;
import org.partita.server.job.http.JobReadRoutes;
import org.partita.server.job.http.JobTraceRoute;
import org.partita.server.job.http.JobWriteRoutes;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.job.service.AutoRouter;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.service.JobSubmitter;
import org.partita.server.job.service.QrunService;
import org.partita.server.job.service.RestoreFinisher;
import org.partita.server.job.service.RoutingQueueForwarder;
import org.partita.server.job.service.ScriptDirectiveReader;
import org.partita.server.job.status.JobComments;
import org.partita.server.job.status.JobExplainer;
import org.partita.server.job.status.JobStatusWriter;
import org.partita.server.job.store.JobHistory;
import org.partita.server.job.store.JobInputReader;
import org.partita.server.job.store.JobTraceReader;
import org.partita.server.job.store.RetentionPurger;
import org.partita.server.job.store.StoredJobs;
import org.partita.server.job.stream.JobStreamRoutes;
import org.partita.server.os.BlockingExecutor;
import org.partita.server.state.periodic.PeriodicTasks;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.Writer;
import org.partita.server.store.QueryPool;
import org.partita.server.tree.wait.WaitRegistry;

/** Jobs: their submission, control, status and history. */
public final class JobFeature implements Feature {
    public final JobFinder finder;
    public final JobSubmitter submitter;
    public final JobComments comments;
    public final JobExplainer explainer;
    public final QrunService qrun;

    private final ServerHooks hooks;
    private final WaitRegistry waits;
    private final RunDispatcher runs;

    public JobFeature(
            ServerKernel kernel,
            StoredJobs stored,
            BlockingExecutor blocking,
            ServerHooks hooks,
            WaitRegistry waits,
            RunDispatcher runs) {
        Writer writer = kernel.writer();
        this.hooks = hooks;
        this.waits = waits;
        this.runs = runs;
        finder = new JobFinder(writer, stored);
        submitter = new JobSubmitter(
                writer,
                stored,
                new AutoRouter(writer, kernel.questions(), kernel.timers()),
                hooks,
                finder,
                new ScriptDirectiveReader(blocking, writer, finder));
        comments =
                new JobComments(kernel.scheds()::plan, writer.serverIdentity().zone());
        explainer = new JobExplainer(writer, kernel.questions(), comments);
        qrun = new QrunService(writer, kernel.questions());
    }

    @Override
    public void register(ServerKernel kernel) {
        RoutingQueueForwarder forwarder = new RoutingQueueForwarder(kernel.writer());
        kernel.observe(forwarder);
        kernel.tasks().executeEverySecond(TickPhase.DEADLINES, QueueDueJobs::new);
        kernel.tasks().everySecond(TickPhase.DEADLINES, forwarder::tick);
        kernel.tasks().executeEverySecond(TickPhase.FOLLOW_UP, EnforceRunClaims::new);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        Writer writer = kernel.writer();
        QueryPool queryPool = daemon.queryPool();
        daemon.lease().onAcquired(new RestoreFinisher(queryPool, writer)::finishRestore);
        RetentionPurger purger = new RetentionPurger(queryPool);
        Runnable purge = PeriodicTasks.nonOverlapping(
                "purge history", () -> purger.purge(writer.view().server(), writer.now(), jobsStillNeeded(writer)));
        kernel.tasks().everyMinute(TickPhase.FOLLOW_UP, purge);

        RestRouteRegistry routes = daemon.routes();
        JobJsonRenderer renderer = newRenderer(kernel, daemon);
        new JobTraceRoute(writer, finder, new JobTraceReader(queryPool), comments).addTo(routes);
        new JobWriteRoutes(writer, submitter, finder, hooks).addTo(routes);
        new JobControlRoutes(writer, finder, runs, qrun).addTo(routes);
        new JobListRoute(writer, new JobHistory(queryPool), finder, renderer).addTo(routes);
        new JobReadRoutes(writer, finder, renderer, waits, explainer, submitter).addTo(routes);
        new JobStreamRoutes(writer, finder, kernel.moms(), runs).addTo(routes);
        new ResourceEstimateRoute(writer, new SimilarRunFinder(queryPool)).addTo(routes);
    }

    public JobJsonRenderer newRenderer(ServerKernel kernel, DaemonResources daemon) {
        JobStatusWriter status = new JobStatusWriter(comments, runs::latestSample, kernel.writer()::now);
        return new JobJsonRenderer(
                kernel.writer(), new JobInputReader(daemon.queryPool().lookupPool()), status);
    }

    /** Returns the finished jobs that must not be purged, because a wait or a dependent job has not processed their end yet. */
    private Set<Long> jobsStillNeeded(ReadView readView) {
        return Stream.concat(
                        waits.jobsToKeepInHistory().stream(),
                        readView.view().dependents().decidingJobs())
                .collect(Collectors.toSet());
    }
}
