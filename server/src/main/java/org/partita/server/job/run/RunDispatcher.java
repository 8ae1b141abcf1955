package org.partita.server.job.run;

import io.vertx.core.Future;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.LongFunction;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.OutputGroup;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.RunNotice;
import org.partita.core.wire.ToMom;
import org.partita.server.job.command.RecordFrozenTime;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.link.MomLinks;
import org.partita.server.link.MomSession;
import org.partita.server.node.StartFailureTracker;
import org.partita.server.node.command.EndVanishedRun;
import org.partita.server.state.JobPayload;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the runs on connected moms consistent with the committed state. Orders to start, stop, suspend and forget a run
 * are derived from changes, and none is remembered.
 */
public final class RunDispatcher implements WriterObserver {
    /** How long a sister has to clean up, in addition to the kill delay. */
    public static final long SISTER_TIMEOUT_SECONDS = 60;

    private static final Logger LOG = LoggerFactory.getLogger(RunDispatcher.class);

    private final Writer writer;
    private final LongFunction<Future<Optional<JobPayload>>> payloads;
    private final MomLinks links;
    private final StartFailureTracker startFailures;
    private final SharedOutputTracker outputs = new SharedOutputTracker();
    private final Map<String, RunReconciler> reconcilers = new HashMap<>();
    private final Map<RunId, MultiNodeRun> multiNodeRuns = new HashMap<>();

    /** For each run whose script has ended, the time at which it stops waiting for its sisters. */
    private final Map<RunId, Long> sisterDeadlines = new HashMap<>();

    /** The moms that get a new node_fail_requeue at once, since the server applies it at once. */
    private final Set<MomSession> askedForDelay = Collections.newSetFromMap(new WeakHashMap<>());

    /** The latest repair on each mom, kept until it is drained. */
    private final Map<String, String> repairs = new HashMap<>();

    public RunDispatcher(
            Writer writer,
            MomLinks links,
            StartFailureTracker startFailures,
            LongFunction<Future<Optional<JobPayload>>> payloads) {
        this.writer = writer;
        this.links = links;
        this.startFailures = startFailures;
        this.payloads = payloads;
        links.on(FromMom.Hello.class, (session, hello) -> session.whenReady(() -> reconcileOnConnect(session, hello)));
        links.on(
                FromMom.Progress.class,
                (session, progress) -> progress.samples().forEach(sample -> onSample(session, sample)));
        links.on(FromMom.Ended.class, this::onRunEnded);
        links.on(FromMom.RunInventory.class, this::onInventory);
        // The answer lets suspended runs go on, so it must follow the orders to forget those that were requeued.
        links.on(
                FromMom.AskRequeueDelay.class,
                (session, ask) -> session.whenReady(() -> {
                    askedForDelay.add(session);
                    sendRequeueDelay(session);
                }));
    }

    public Optional<FromMom.UsageSample> latestSample(Job job) {
        return Optional.ofNullable(multiNodeRuns.get(job.runId())).flatMap(MultiNodeRun::combinedSample);
    }

    /** Ends the runs that are waiting only for sisters that are down or have timed out. Call this once a second. */
    public void timeOutSisters() {
        List.copyOf(sisterDeadlines.keySet()).forEach(this::commitEndIfReady);
    }

    /**
     * Forwards a message to a running job's first mom, and any other notice to all its moms. Returns whether the first
     * mom is connected.
     */
    public boolean forwardNotice(Job job, RunNotice notice) {
        List<String> moms = job.activeRun().orElseThrow().placement().moms();
        (notice instanceof RunNotice.Message ? moms.subList(0, 1) : moms)
                .forEach(mom -> links.readySession(mom)
                        .ifPresent(session -> session.send(new ToMom.DeliverNotice(job.runId(), notice))));
        return links.readySession(moms.get(0)).isPresent();
    }

    /** Returns the runs that reconciliation has repaired since the last call, by mom. */
    public Map<String, String> drainRepairs() {
        Map<String, String> taken = Map.copyOf(repairs);
        repairs.clear();
        return taken;
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        changes.forEach(this::dispatch);
        if (changes.stream()
                .anyMatch(change -> change.objectBefore() instanceof Server before
                        && requeueDelay(before) != requeueDelay(writer.view().server()))) {
            links.sessions().stream().filter(askedForDelay::contains).forEach(this::sendRequeueDelay);
        }
    }

    private void sendRequeueDelay(MomSession session) {
        session.send(new ToMom.RequeueDelay(requeueDelay(writer.view().server())));
    }

    private static long requeueDelay(Server server) {
        return server.settings().get(Server.NODE_FAIL_REQUEUE);
    }

    private void dispatch(CommittedChange change) {
        change.jobAfter().ifPresent(job -> outputs.onJobSubmitted(job.id()));
        Job before = change.jobBefore();
        Job after = change.jobAfter().filter(job -> job.activeRun().isPresent()).orElse(null);
        if (after != null && (before == null || !before.state().equals(after.state()))) {
            sendOrders(
                    sessionsOf(after), after, before != null && before.runId().equals(after.runId()));
        } else if (after != null && before != null && !before.request().equals(after.request())) {
            forwardNotice(after, RunNotice.TimeLimits.of(after.request()));
        } else if (after == null && before != null && before.activeRun().isPresent()) {
            multiNodeRuns.remove(before.runId());
            outputs.leave(before, writer.now());
            sisterDeadlines.remove(before.runId());
            sessionsOf(before).forEach(session -> session.send(new ToMom.Forget(before.runId())));
        }
    }

    @Override
    public void onReloaded() {
        onStepDown();
    }

    @Override
    public void onStepDown() {
        reconcilers.clear();
        multiNodeRuns.clear();
        outputs.forgetRuns();
        sisterDeadlines.clear();
    }

    private void onInventory(MomSession session, FromMom.RunInventory runInventory) {
        if (session.isReady()) {
            reconcilerOf(session)
                    .persistentMismatches(runInventory, jobsOf(session), this::multiNodeRunOf, writer.now())
                    .forEach(mismatch -> repair(session, runInventory, mismatch));
        }
    }

    private RunReconciler reconcilerOf(MomSession session) {
        return reconcilers.computeIfAbsent(session.node(), RunReconciler::new);
    }

    private void repair(MomSession session, FromMom.RunInventory runInventory, RunReconciler.Mismatch mismatch) {
        RunId run = mismatch.run();
        String node = session.node();
        String what = "run " + run.attempt() + " of job " + writer.view().fullIdOf(run.job()) + " "
                + mismatch.kind().text();
        LOG.warn("On node {}, {}", node, what);
        repairs.put(node, what);
        switch (mismatch.kind()) {
            case UNKNOWN_TO_SERVER -> session.send(new ToMom.Forget(run));
            case END_MISSED ->
                runInventory.ended().stream()
                        .filter(end -> end.run().equals(run))
                        .forEach(end -> onRunEnded(session, end));
            case NEVER_ARRIVED -> activeJob(run).ifPresent(job -> sendOrders(List.of(session), job, false));
            case ORDER_MISSED -> activeJob(run).ifPresent(job -> sendOrders(List.of(session), job, true));
            case VANISHED -> writer.execute(new EndVanishedRun(node, run));
        }
    }

    private void onSample(MomSession session, FromMom.UsageSample sample) {
        if (sample.orphanedSeconds() > 0) {
            jobOf(session, sample.run())
                    .filter(job -> multiNodeRunOf(job).isFirstMom(session.node()))
                    .flatMap(Job::activeRun)
                    .filter(run -> sample.orphanedSeconds() > run.reportedFrozenSeconds())
                    .ifPresent(run -> writer.execute(new RecordFrozenTime(session.node(), sample)));
        }
        jobOf(session, sample.run())
                .filter(job -> !multiNodeRunOf(job).wasSeenOn(session.node()))
                .ifPresent(job -> startFailures.onRunStarted(session.node(), job));
        jobOf(session, sample.run())
                .filter(job -> multiNodeRunOf(job).recordReport(session.node(), sample))
                .ifPresent(job -> launch(
                        sessionsOf(job).stream()
                                .filter(each -> multiNodeRunOf(job).isFirstMom(each.node()))
                                .toList(),
                        job));
    }

    /** An end on any one node stops the run on the others. */
    private void onRunEnded(MomSession session, FromMom.Ended ended) {
        jobOf(session, ended.run()).ifPresent(job -> {
            MultiNodeRun multiNodeRun = multiNodeRunOf(job);
            boolean areStopped = multiNodeRun.isEnding() || job.state() instanceof JobState.Exiting;
            if (!multiNodeRun.wasSeenOn(session.node()) && !multiNodeRun.hasEnded(session.node())) {
                startFailures.onRunEnded(session.node(), job, ended);
            }
            multiNodeRun.recordReport(session.node(), ended);
            if (!areStopped) {
                sessionsOf(job).stream()
                        .filter(other -> !other.equals(session))
                        .forEach(other -> other.send(stopOrder(job)));
            }
            if (multiNodeRun.hasFirstEnded()) {
                sisterDeadlines.putIfAbsent(
                        multiNodeRun.run(), writer.now() + killDelaySeconds(job) + SISTER_TIMEOUT_SECONDS);
                commitEndIfReady(multiNodeRun.run());
            }
        });
    }

    private void commitEndIfReady(RunId run) {
        Job job = activeJob(run).orElse(null);
        Long deadline = sisterDeadlines.get(run);
        if (job == null
                || deadline == null
                || (writer.now() < deadline
                        && multiNodeRunOf(job).sistersStillRunning().anyMatch(this::isUp))) {
            return;
        }
        sisterDeadlines.remove(run);
        FromMom.Ended end = multiNodeRunOf(job).combinedEnd(job);
        String first = job.activeRun().orElseThrow().placement().firstMom();
        List<String> failed = multiNodeRunOf(job).failedMoms();
        writer.execute(transaction -> RunCompletion.applyEndReport(transaction, first, end, failed))
                .onFailure(failure -> links.session(first).ifPresent(session -> session.drop(failure)));
    }

    private void reconcileOnConnect(MomSession session, FromMom.Hello hello) {
        // What was seen or sent on an earlier link does not count on this one.
        reconcilers.remove(session.node());
        session.whenLost(() -> reconcilers.remove(session.node()));
        Set<RunId> known = hello.knownRuns();
        known.stream().filter(run -> jobOf(session, run).isEmpty()).forEach(run -> session.send(new ToMom.Forget(run)));
        hello.ended().forEach(ended -> onRunEnded(session, ended));
        jobsOf(session).forEach(job -> sendOrders(List.of(session), job, known.contains(job.runId())));
    }

    private List<Job> jobsOf(MomSession session) {
        return writer.view().jobsOfMom(session.node()).stream()
                .filter(job -> jobOf(session, job.runId()).isPresent())
                .toList();
    }

    private void sendOrders(List<MomSession> moms, Job job, boolean alreadyLaunched) {
        outputs.join(writer.view(), job);
        if (job.state() instanceof JobState.Exiting || multiNodeRunOf(job).isEnding()) {
            moms.forEach(session -> session.send(stopOrder(job)));
        } else if (alreadyLaunched) {
            moms.forEach(session -> sendRunMode(session, job));
            // The time limits may have changed while a mom was disconnected.
            RunNotice.TimeLimits limits = RunNotice.TimeLimits.of(job.request());
            if (!limits.seconds().isEmpty()) {
                moms.forEach(session -> session.send(new ToMom.DeliverNotice(job.runId(), limits)));
            }
        } else {
            MultiNodeRun multiNodeRun = multiNodeRunOf(job);
            launch(
                    moms.stream()
                            .filter(session ->
                                    !multiNodeRun.isFirstMom(session.node()) || multiNodeRun.haveSistersJoined())
                            .toList(),
                    job);
        }
    }

    private ToMom stopOrder(Job job) {
        return new ToMom.Stop(
                job.runId(),
                job.state() instanceof JobState.Exiting exiting
                        ? exiting.requeue()
                        : job.spec().rerunnable() && multiNodeRunOf(job).isInterrupted());
    }

    private static void sendRunMode(MomSession session, Job job) {
        session.send(
                new ToMom.SetRunMode(job.runId(), RunMode.of(job.activeRun().orElseThrow())));
    }

    private void launch(List<MomSession> moms, Job job) {
        if (!moms.isEmpty()) {
            Future<?> loading = payloads.apply(job.id())
                    .onComplete(
                            payload -> payload.ifPresent(
                                    loaded -> moms.forEach(session -> launch(session, job.runId(), loaded))),
                            failure -> moms.forEach(session -> session.drop(failure)));
            moms.forEach(session ->
                    reconcilerOf(session).ignoreUntilSent(job.runId(), loading.compose(sent -> session.flushed())));
        }
    }

    /**
     * Reads the job's state again, because a start that is sent after the run's stop or forget order would run a
     * deleted job.
     */
    private void launch(MomSession session, RunId run, JobPayload payload) {
        Job job = jobOf(session, run).orElse(null);
        if (job != null
                && job.state() instanceof JobState.Running running
                && !multiNodeRunOf(job).isEnding()) {
            Placement placement = running.run().placement();
            int chunk =
                    placement.parts().stream().map(Placement.Part::mom).toList().indexOf(session.node());
            session.send(new ToMom.Start(new LaunchSpec(
                    run,
                    JobIds.format(job.id(), writer.view().server().name()),
                    job.queue(),
                    job.spec(),
                    placement,
                    chunk,
                    killDelaySeconds(job),
                    job.runCount() - job.falseStarts() > 1,
                    session.speaksProtocol(OutputGroup.MIN_PROTOCOL) ? outputs.join(writer.view(), job) : null,
                    payload.input(),
                    chunk == 0 ? payload.script() : Script.NONE)));
            if (running.run().isSuspended()) {
                sendRunMode(session, job);
            }
        }
    }

    private long killDelaySeconds(Job job) {
        boolean borrows = !job.activeRun().orElseThrow().placement().lenders().isEmpty();
        return Math.min(
                writer.view().queueOf(job).killDelaySeconds(),
                borrows ? LendingSettings.KILL_DELAY_SECONDS : Integer.MAX_VALUE);
    }

    /** Returns the job, if this is its current run and this mom takes part in it. */
    private Optional<Job> jobOf(MomSession session, RunId run) {
        return activeJob(run).filter(job -> multiNodeRunOf(job).includes(session.node()));
    }

    private Optional<Job> activeJob(RunId run) {
        return writer.view()
                .job(run.job())
                .filter(job -> job.activeRun().isPresent() && job.runId().equals(run));
    }

    private MultiNodeRun multiNodeRunOf(Job job) {
        return multiNodeRuns.computeIfAbsent(job.runId(), run -> new MultiNodeRun(job));
    }

    private List<MomSession> sessionsOf(Job job) {
        return job.activeRun().stream()
                .flatMap(run -> run.placement().moms().stream())
                .flatMap(mom -> links.readySession(mom).stream())
                .toList();
    }

    private boolean isUp(String node) {
        return writer.view().node(node).filter(Node::up).isPresent();
    }
}
