package org.partita.server.link;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;
import org.partita.core.link.Peer;
import org.partita.core.state.Change;
import org.partita.core.stream.Result;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Notice;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.partita.server.machine.Payload;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.node.HookReported;
import org.partita.server.machine.node.MomArrived;
import org.partita.server.machine.node.MomsLeft;
import org.partita.server.machine.node.RunVanished;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each connected mom in step with the committed state. Orders follow from changes; none is remembered. */
public final class MomLinks implements Observer {
    /** What a sister has to clean up in, beyond the kill delay. */
    static final long SISTER_PATIENCE_SECONDS = 60;

    private static final Logger LOG = LoggerFactory.getLogger(MomLinks.class);

    private final Writer writer;
    private final LongFunction<Future<Optional<Payload>>> payloads;
    private final Map<String, Session> sessions = new HashMap<>();
    private final Map<RunId, Crew> crews = new HashMap<>();

    /** When each run whose script has ended stops waiting for its sisters. */
    private final Map<RunId, Long> deadlines = new HashMap<>();

    /** The latest repair for each mom, until someone takes them. */
    private final Map<String, String> repairs = new HashMap<>();

    /** A mom that has said hello. It gets orders once that has been committed. */
    private static final class Session {
        final Peer<FromMom, ToMom> peer;
        final FromMom.Hello hello;
        final MomQuestions questions;
        final RollCheck rolls;
        boolean settled;

        Session(Peer<FromMom, ToMom> peer, FromMom.Hello hello) {
            this.peer = peer;
            this.hello = hello;
            questions = new MomQuestions(peer::send);
            rolls = new RollCheck(hello.node());
        }
    }

    public MomLinks(Writer writer, LongFunction<Future<Optional<Payload>>> payloads) {
        this.writer = writer;
        this.payloads = payloads;
    }

    public void accept(Peer<FromMom, ToMom> peer) {
        peer.onMessage(first -> {
            if (first instanceof FromMom.Hello hello && admits(hello)) {
                open(new Session(peer, hello));
            } else {
                peer.close();
            }
        });
    }

    public void dismissAll() {
        List.copyOf(sessions.values()).forEach(session -> session.peer.send(new ToMom.Quit()));
    }

    public Future<?> flushed() {
        return Future.all(sessions.values().stream()
                .map(session -> session.peer.flushed())
                .toList());
    }

    public boolean isConnected(String node) {
        return settled(node).isPresent();
    }

    public int connectedCount() {
        return (int)
                sessions.values().stream().filter(session -> session.settled).count();
    }

    /** The latest word on a running job. */
    public Optional<FromMom.Sample> sample(Job job) {
        return Optional.ofNullable(crews.get(job.runId())).flatMap(Crew::sample);
    }

    /** Asks a mom about a stream. The question is made from its id. */
    public Future<Result> ask(String mom, LongFunction<ToMom.OnStream> question) {
        return settled(mom)
                .map(session -> session.questions.ask(question))
                .orElseGet(
                        () -> Future.failedFuture(ErrorCode.UNAVAILABLE.because("node " + mom + " is not connected")));
    }

    /** Ends the runs that wait only for sisters that are down or overdue. Call it once a second. */
    public void giveUpSisters() {
        List.copyOf(deadlines.keySet()).forEach(this::conclude);
    }

    /** Passes a message on to a running job's first mom, and anything else to all. Returns whether the first is there to hear. */
    public boolean pass(Job job, Notice notice) {
        List<String> moms = job.activeRun().orElseThrow().placement().moms();
        (notice instanceof Notice.Message ? moms.subList(0, 1) : moms)
                .forEach(mom ->
                        settled(mom).ifPresent(session -> session.peer.send(new ToMom.Tell(job.runId(), notice))));
        return settled(moms.get(0)).isPresent();
    }

    /** What was repaired since the last call, by mom. */
    public Map<String, String> takeRepairs() {
        Map<String, String> taken = Map.copyOf(repairs);
        repairs.clear();
        return taken;
    }

    /** Marks down the nodes that count as up and have no link, as after a restart of the server. */
    public void markAbsentDown() {
        List<String> absent = writer.view()
                .nodes()
                .filter(node -> node.up() && !sessions.containsKey(Placement.momOf(node.name())))
                .map(Node::name)
                .toList();
        if (!absent.isEmpty()) {
            writer.execute(new MomsLeft(absent));
        }
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {
            if (change.change().isOf(Kind.HOOK)) {
                sessions.values().forEach(this::sendHooks);
            }
            Job before = change.jobBefore();
            Job after =
                    change.jobAfter().filter(job -> job.activeRun().isPresent()).orElse(null);
            if (after != null && (before == null || !before.state().equals(after.state()))) {
                direct(
                        sessionsOf(after),
                        after,
                        before != null && before.runId().equals(after.runId()));
            } else if (after != null && before != null && !before.request().equals(after.request())) {
                pass(after, Notice.Limits.of(after.request()));
            } else if (after == null && before != null && before.activeRun().isPresent()) {
                crews.remove(before.runId());
                deadlines.remove(before.runId());
                sessionsOf(before).forEach(session -> session.peer.send(new ToMom.Forget(before.runId())));
            } else if (change.change() instanceof Change.Put put && put.object() instanceof Node node && !node.up()) {
                // The node was deleted and made again under a connected mom, which has to say hello anew.
                settled(node.name()).ifPresent(session -> session.peer.close());
            }
        }
    }

    @Override
    public void reloaded() {
        retired();
    }

    @Override
    public void retired() {
        List<Session> all = List.copyOf(sessions.values());
        sessions.clear();
        crews.clear();
        deadlines.clear();
        all.forEach(session -> session.peer.close());
    }

    /** The same mom may dial again before its old link is seen to be dead. A different one may not take its name. */
    private boolean admits(FromMom.Hello hello) {
        Session present = sessions.get(hello.node());
        boolean admitted = present == null
                || present.hello.hardware().life().equals(hello.hardware().life());
        if (!admitted) {
            LOG.warn("Refusing a second mom for node {}", hello.node());
        }
        return admitted;
    }

    private void open(Session session) {
        String node = session.hello.node();
        Session replaced = sessions.put(node, session);
        if (replaced != null) {
            replaced.peer.close();
        }
        session.peer.onMessage(message -> received(session, message));
        session.peer.onClose(() -> {
            session.questions.abandon();
            if (sessions.remove(node, session)) {
                LOG.warn("Lost the mom of {}", node);
                writer.execute(new MomsLeft(List.of(node)));
            }
        });
        sendHooks(session);
        // A server that was replaced, and has yet to find out, would have the runs of its successor killed.
        writer.executeConfirmed(new MomArrived(session.hello))
                .onComplete(arrived -> reconcile(session), failure -> drop(session, failure));
    }

    private void received(Session session, FromMom message) {
        if (message instanceof FromMom.Ended ended) {
            ended(session, ended);
        } else if (message instanceof FromMom.HookReport report) {
            writer.execute(new HookReported(session.hello.node(), report))
                    .onSuccess(refused -> refused.forEach(why -> LOG.warn(
                            "Hook {} made a bad change to {}: {}",
                            report.hook(),
                            session.hello.node(),
                            Text.excerpt(why, 500))));
        } else if (message instanceof FromMom.Progress progress) {
            progress.samples().forEach(sample -> sampled(session, sample));
        } else if (message instanceof FromMom.Answer answer) {
            session.questions.answered(answer);
        } else if (message instanceof FromMom.Roll roll && session.settled) {
            session.rolls
                    .lasting(roll, jobsOf(session), this::crew, writer.now())
                    .forEach(difference -> repair(session, roll, difference));
        }
    }

    private void repair(Session session, FromMom.Roll roll, RollCheck.Difference difference) {
        RunId run = difference.run();
        String node = session.hello.node();
        String what = "run " + run.attempt() + " of job " + writer.view().idOf(run.job()) + " "
                + difference.fault().text();
        LOG.warn("On node {}, {}", node, what);
        repairs.put(node, what);
        switch (difference.fault()) {
            case UNWANTED -> session.peer.send(new ToMom.Forget(run));
            case END_UNHEARD ->
                roll.ended().stream().filter(end -> end.run().equals(run)).forEach(end -> ended(session, end));
            case NEVER_ARRIVED -> activeJob(run).ifPresent(job -> direct(List.of(session), job, false));
            case DISOBEYED -> activeJob(run).ifPresent(job -> direct(List.of(session), job, true));
            case VANISHED -> writer.execute(new RunVanished(node, run));
        }
    }

    private void sampled(Session session, FromMom.Sample sample) {
        jobOf(session, sample.run())
                .filter(job -> crew(job).heard(session.hello.node(), sample))
                .ifPresent(job -> launch(
                        sessionsOf(job).stream()
                                .filter(each -> crew(job).isFirst(each.hello.node()))
                                .toList(),
                        job));
    }

    /** The end on any one node stops the run on the others. */
    private void ended(Session session, FromMom.Ended ended) {
        jobOf(session, ended.run()).ifPresent(job -> {
            Crew crew = crew(job);
            boolean areStopped = crew.isEnding() || job.state() instanceof JobState.Exiting;
            crew.heard(session.hello.node(), ended);
            if (!areStopped) {
                sessionsOf(job).stream()
                        .filter(other -> !other.equals(session))
                        .forEach(other -> other.peer.send(stop(job)));
            }
            if (crew.hasFirstEnded()) {
                deadlines.putIfAbsent(crew.run(), writer.now() + killDelaySeconds(job) + SISTER_PATIENCE_SECONDS);
                conclude(crew.run());
            }
        });
    }

    private void conclude(RunId run) {
        Job job = activeJob(run).orElse(null);
        Long deadline = deadlines.get(run);
        if (job == null
                || deadline == null
                || (writer.now() < deadline && crew(job).unendedSisters().anyMatch(this::isUp))) {
            return;
        }
        deadlines.remove(run);
        FromMom.Ended end = crew(job).end(job);
        String first = job.activeRun().orElseThrow().placement().firstMom();
        writer.execute(step -> Endings.reported(step, first, end))
                .onFailure(failure ->
                        Optional.ofNullable(sessions.get(first)).ifPresent(session -> drop(session, failure)));
    }

    private void reconcile(Session session) {
        LOG.info("The mom of {} is connected", session.hello.node());
        Set<RunId> known = session.hello.known();
        known.stream()
                .filter(run -> jobOf(session, run).isEmpty())
                .forEach(run -> session.peer.send(new ToMom.Forget(run)));
        session.settled = true;
        session.hello.ended().forEach(ended -> ended(session, ended));
        jobsOf(session).forEach(job -> direct(List.of(session), job, known.contains(job.runId())));
    }

    private List<Job> jobsOf(Session session) {
        return writer.view().jobsOfMom(session.hello.node()).stream()
                .filter(job -> jobOf(session, job.runId()).isPresent())
                .toList();
    }

    private void direct(List<Session> moms, Job job, boolean theyHaveIt) {
        if (job.state() instanceof JobState.Exiting || crew(job).isEnding()) {
            moms.forEach(session -> session.peer.send(stop(job)));
        } else if (theyHaveIt) {
            moms.forEach(session -> sendPause(session, job));
            // They may have changed while a mom was away.
            Notice.Limits limits = Notice.Limits.of(job.request());
            if (!limits.seconds().isEmpty()) {
                moms.forEach(session -> session.peer.send(new ToMom.Tell(job.runId(), limits)));
            }
        } else {
            Crew crew = crew(job);
            launch(
                    moms.stream()
                            .filter(session -> !crew.isFirst(session.hello.node()) || crew.haveSistersJoined())
                            .toList(),
                    job);
        }
    }

    private void sendHooks(Session session) {
        session.peer.send(new ToMom.Hooks(writer.view().all(Kind.HOOK).stream()
                .map(Hook.class::cast)
                .filter(Hook::runsOnNodes)
                .toList()));
    }

    private ToMom stop(Job job) {
        return new ToMom.Stop(
                job.runId(),
                job.state() instanceof JobState.Exiting exiting
                        ? exiting.requeue()
                        : job.spec().rerunnable() && crew(job).isInterrupted());
    }

    private static void sendPause(Session session, Job job) {
        session.peer.send(new ToMom.Pause(job.runId(), Pace.of(job.activeRun().orElseThrow())));
    }

    private void launch(List<Session> moms, Job job) {
        if (!moms.isEmpty()) {
            payloads.apply(job.id())
                    .onComplete(
                            payload -> payload.ifPresent(
                                    loaded -> moms.forEach(session -> launch(session, job.runId(), loaded))),
                            failure -> moms.forEach(session -> drop(session, failure)));
        }
    }

    /** Looks at the job again, since a start that followed its own Stop or Forget would run a deleted job. */
    private void launch(Session session, RunId run, Payload payload) {
        Job job = jobOf(session, run).orElse(null);
        if (job != null
                && job.state() instanceof JobState.Running running
                && !crew(job).isEnding()) {
            Placement placement = running.run().placement();
            int chunk =
                    placement.parts().stream().map(Placement.Part::mom).toList().indexOf(session.hello.node());
            session.peer.send(new ToMom.Start(new Launch(
                    run,
                    JobIds.format(job.id(), writer.view().server().name()),
                    job.queue(),
                    job.spec(),
                    placement,
                    chunk,
                    killDelaySeconds(job),
                    job.runCount() - job.falseStarts() > 1,
                    payload.input(),
                    chunk == 0 ? payload.script() : Script.NONE)));
            if (running.run().isSuspended()) {
                sendPause(session, job);
            }
        }
    }

    private long killDelaySeconds(Job job) {
        boolean borrows = !job.activeRun().orElseThrow().placement().lenders().isEmpty();
        return Math.min(
                writer.view().queueOf(job).killDelaySeconds(),
                borrows ? Lending.KILL_DELAY_SECONDS : Integer.MAX_VALUE);
    }

    /** The job, if this is its present run and this mom has a part in it. */
    private Optional<Job> jobOf(Session session, RunId run) {
        return activeJob(run).filter(job -> crew(job).includes(session.hello.node()));
    }

    private Optional<Job> activeJob(RunId run) {
        return writer.view()
                .job(run.job())
                .filter(job -> job.activeRun().isPresent() && job.runId().equals(run));
    }

    private Crew crew(Job job) {
        return crews.computeIfAbsent(job.runId(), run -> new Crew(job));
    }

    private List<Session> sessionsOf(Job job) {
        return job.activeRun().stream()
                .flatMap(run -> run.placement().moms().stream())
                .flatMap(mom -> settled(mom).stream())
                .toList();
    }

    private Optional<Session> settled(String node) {
        return Optional.ofNullable(sessions.get(node)).filter(session -> session.settled);
    }

    private boolean isUp(String node) {
        return writer.view().node(node).filter(Node::up).isPresent();
    }

    /** The mom dials again and repeats whatever it has not seen acknowledged. */
    private static void drop(Session session, Throwable cause) {
        LOG.warn("Dropping the link to {}: {}", session.hello.node(), cause.getMessage());
        session.peer.close();
    }
}
