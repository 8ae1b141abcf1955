package org.partita.server.link;

import io.vertx.core.Future;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.home.Home;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.link.Peer;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.state.Change;
import org.partita.core.stream.Result;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Notice;
import org.partita.core.wire.ToMom;
import org.partita.server.machine.Payload;
import org.partita.server.machine.node.MomArrived;
import org.partita.server.machine.node.MomStopped;
import org.partita.server.machine.node.MomsLeft;
import org.partita.server.machine.node.RegisterHardware;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits moms, knows which are connected, and hands what concerns their runs to the {@link RunDirector}. */
public final class MomLinks implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(MomLinks.class);

    /** How long moms have to find a new server before their nodes count as down. */
    private static final int RECONNECT_SECONDS = 10;
    /** Thousands of moms take longer, and have that time while one follows another this closely. */
    private static final int RETURN_GAP_SECONDS = 5;

    private static final int SURVEY_SECONDS = 30;

    private final Writer writer;
    private final Map<String, MomSession> sessions = new HashMap<>();
    private final HookReports hooks;
    private final RunDirector runs;
    private long lastReturn;
    private long lastSurvey;
    private boolean sentAsLive = true;

    public MomLinks(Writer writer, LongFunction<Future<Optional<Payload>>> payloads) {
        this.writer = writer;
        hooks = new HookReports(writer);
        runs = new RunDirector(
                writer, new NodeHealth(writer, hooks), payloads, node -> Optional.ofNullable(sessions.get(node)));
    }

    public void accept(Peer<FromMom, ToMom> peer) {
        peer.onMessage(first -> {
            if (first instanceof FromMom.Hello hello && admits(hello)) {
                open(new MomSession(peer, hello));
            } else if (first instanceof FromMom.Stopped stopped) {
                confirmStop(peer, stopped);
            } else {
                peer.close();
            }
        });
    }

    /** Tells each mom to exit, once it is on record that its jobs run on. */
    public Future<?> dismissAll() {
        return Future.join(List.copyOf(sessions.values()).stream()
                .map(session -> dismiss(session, run -> true))
                .toList());
    }

    public Future<?> flushed() {
        return Future.all(sessions.values().stream()
                .map(session -> session.peer.flushed())
                .toList());
    }

    public boolean isConnected(String node) {
        return runs.settled(node).isPresent();
    }

    public int connectedCount() {
        return (int)
                sessions.values().stream().filter(session -> session.settled).count();
    }

    /** The latest word on a running job. */
    public Optional<FromMom.Sample> sample(Job job) {
        return runs.sample(job);
    }

    /** Ends the runs that wait only for sisters that are down or overdue. Call it once a second. */
    public void giveUpSisters() {
        runs.giveUpSisters();
    }

    /** Passes a message on to a running job's first mom, and anything else to all. Returns whether the first is there to hear. */
    public boolean pass(Job job, Notice notice) {
        return runs.pass(job, notice);
    }

    /** By mom, why a job keeps failing to start there. */
    public Map<String, String> stuckStarts() {
        return runs.stuckStarts();
    }

    /** By mom, the hooks that fail there. */
    public Map<String, String> failingHooks() {
        return hooks.failing();
    }

    /** What was repaired since the last call, by mom. */
    public Map<String, String> takeRepairs() {
        return runs.takeRepairs();
    }

    /** Asks a mom about a stream. The question is made from its id. */
    public Future<Result> ask(String mom, LongFunction<ToMom.OnStream> question) {
        return runs.settled(mom)
                .map(session -> session.questions.ask(question))
                .orElseGet(
                        () -> Future.failedFuture(ErrorCode.UNAVAILABLE.because("node " + mom + " is not connected")));
    }

    /** Marks down the nodes that count as up and have no link, as after a restart of the server. Call it once a second. */
    public void markAbsentDown() {
        long now = writer.now();
        if (now - writer.activeSince() < RECONNECT_SECONDS
                || Math.abs(now - lastReturn) < RETURN_GAP_SECONDS
                || Math.abs(now - lastSurvey) < SURVEY_SECONDS) {
            return;
        }
        lastSurvey = now;
        List<String> absent = writer.view()
                .nodes()
                .filter(node -> node.up() && !sessions.containsKey(Placement.momOf(node.name())))
                .map(Node::name)
                .toList();
        Home home = new Home(writer.site().home());
        absent.stream()
                .filter(node -> Files.exists(home.momStopped(node)))
                .forEach(node -> writer.execute(new MomStopped(node, run -> true)));
        if (!absent.isEmpty()) {
            writer.execute(new MomsLeft(absent));
        }
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {
            if (change.change().isOf(Kind.HOOK) || (change.change().isOf(Kind.SERVER) && isLive() != sentAsLive)) {
                sessions.values().forEach(this::sendHooks);
            }
            runs.committed(change);
            if (change.change() instanceof Change.Put put
                    && put.object() instanceof Node node
                    && !node.up()
                    && !node.stopped()) {
                // The node was deleted and made again under a connected mom, which has to say hello anew.
                runs.settled(node.name()).ifPresent(session -> session.peer.close());
            }
        }
    }

    @Override
    public void reloaded() {
        retired();
    }

    @Override
    public void retired() {
        List<MomSession> all = List.copyOf(sessions.values());
        sessions.clear();
        lastSurvey = 0;
        runs.forgetAll();
        all.forEach(session -> session.peer.close());
    }

    /** The same mom may dial again before its old link is seen to be dead. A different one may not take its name. */
    private boolean admits(FromMom.Hello hello) {
        MomSession present = sessions.get(hello.node());
        boolean admitted = present == null
                || present.hello.hardware().life().equals(hello.hardware().life());
        if (!admitted) {
            LOG.warn("Refusing a second mom for node {}", hello.node());
        }
        return admitted;
    }

    private void open(MomSession session) {
        String node = session.node();
        MomSession replaced = sessions.put(node, session);
        if (replaced != null) {
            replaced.peer.close();
        } else if (runs.isUp(node)) {
            lastReturn = writer.now();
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
                .onComplete(
                        arrived -> {
                            LOG.info("The mom of {} is connected", node);
                            runs.reconcile(session);
                            answerRequeueDelay(session);
                        },
                        session::drop);
    }

    private void received(MomSession session, FromMom message) {
        if (message instanceof FromMom.Ended ended) {
            runs.ended(session, ended);
        } else if (message instanceof FromMom.HookReport report) {
            hooks.reported(session.node(), report);
        } else if (message instanceof FromMom.HardwareChanged changed) {
            writer.execute(new RegisterHardware(session.node(), changed.hardware()))
                    .onFailure(session::drop);
        } else if (message instanceof FromMom.Progress progress) {
            progress.samples().forEach(sample -> runs.sampled(session, sample));
        } else if (message instanceof FromMom.Stopping stopping) {
            dismiss(session, Set.copyOf(stopping.known())::contains);
        } else if (message instanceof FromMom.AskRequeueDelay) {
            session.awaitsRequeueDelay = true;
            answerRequeueDelay(session);
        } else if (message instanceof FromMom.Answer answer) {
            session.questions.answered(answer);
        } else if (message instanceof FromMom.Roll roll && session.settled) {
            runs.compare(session, roll);
        }
    }

    private void answerRequeueDelay(MomSession session) {
        if (session.awaitsRequeueDelay && session.settled) {
            session.awaitsRequeueDelay = false;
            session.send(
                    new ToMom.RequeueDelay(writer.view().server().settings().get(Server.NODE_FAIL_REQUEUE)));
        }
    }

    /** The mom takes the answer as proof that its jobs will not be requeued. */
    private Future<?> dismiss(MomSession session, Predicate<RunId> hasArrived) {
        return writer.executeConfirmed(new MomStopped(session.node(), hasArrived))
                .onSuccess(recorded -> session.send(new ToMom.Quit()));
    }

    /** While the node has a link, that is a new mom's or has yet to time out, and the notice is repeated. */
    private void confirmStop(Peer<FromMom, ToMom> peer, FromMom.Stopped stopped) {
        String mom = stopped.node();
        if (sessions.containsKey(mom)) {
            return;
        }
        if (writer.view()
                .node(mom)
                .map(Node::hardware)
                .filter(known -> known.life().equals(stopped.hardware().life()))
                .isEmpty()) {
            peer.send(new ToMom.Dismissed("it knows no such mom of node " + mom));
            return;
        }
        writer.executeConfirmed(new MomStopped(mom, Set.copyOf(stopped.known())::contains))
                .onComplete(
                        recorded -> {
                            Set<RunId> wanted = writer.view().jobsOfMom(mom).stream()
                                    .map(Job::runId)
                                    .collect(Collectors.toSet());
                            stopped.known().stream()
                                    .filter(run -> !wanted.contains(run))
                                    .forEach(run -> peer.send(new ToMom.Forget(run)));
                            peer.send(new ToMom.Quit());
                        },
                        failure -> peer.close());
    }

    private boolean isLive() {
        return RestoredCopy.isLive(writer.view().server().settings());
    }

    private void sendHooks(MomSession session) {
        sentAsLive = isLive();
        session.send(new ToMom.Hooks(writer.view().all(Kind.HOOK).stream()
                .map(Hook.class::cast)
                .map(hook -> sentAsLive ? hook : hook.without(HookEvent.EXECHOST_PERIODIC))
                .filter(Hook::runsOnNodes)
                .toList()));
    }
}
