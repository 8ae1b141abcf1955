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
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.home.Home;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.link.LinkPeer;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.state.Change;
import org.partita.core.stream.StreamResult;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.RunNotice;
import org.partita.core.wire.ToMom;
import org.partita.server.hook.MomHookFailureTracker;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.node.StartFailureTracker;
import org.partita.server.node.command.MarkMomStopped;
import org.partita.server.node.command.MarkNodesDown;
import org.partita.server.node.command.RegisterHardware;
import org.partita.server.node.command.RegisterMom;
import org.partita.server.state.JobPayload;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Accepts the moms' connections, tracks which are connected, and passes messages about their runs to the
 * {@link RunDispatcher}.
 */
public final class MomLinks implements WriterObserver {
    private static final Logger LOG = LoggerFactory.getLogger(MomLinks.class);

    /** How long moms have to reconnect to a new server before their nodes are marked down. */
    private static final int RECONNECT_GRACE_SECONDS = 10;
    /**
     * Thousands of moms need longer, so the grace period is extended while moms keep reconnecting at least this often.
     */
    private static final int RECONNECT_GAP_SECONDS = 5;

    private static final int ABSENCE_SCAN_INTERVAL_SECONDS = 30;

    private final Writer writer;
    private final Map<String, MomSession> sessions = new HashMap<>();
    private final MomHookFailureTracker hooks;
    private final RunDispatcher runs;
    private long lastReconnectAt;
    private long lastAbsenceScanAt;
    private boolean hooksSentAsLiveCluster = true;

    public MomLinks(Writer writer, LongFunction<Future<Optional<JobPayload>>> payloads) {
        this.writer = writer;
        hooks = new MomHookFailureTracker(writer);
        runs = new RunDispatcher(
                writer,
                new StartFailureTracker(writer, hooks),
                payloads,
                node -> Optional.ofNullable(sessions.get(node)));
    }

    public void accept(LinkPeer<FromMom, ToMom> peer) {
        peer.onMessage(first -> {
            if (first instanceof FromMom.Hello hello && canAdmit(hello)) {
                open(new MomSession(peer, hello));
            } else if (first instanceof FromMom.Stopped stopped) {
                confirmStop(peer, stopped);
            } else {
                peer.close();
            }
        });
    }

    /** Tells each mom to exit, after committing that its jobs keep running. */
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
        return runs.readySession(node).isPresent();
    }

    public int connectedCount() {
        return (int) sessions.values().stream().filter(session -> session.ready).count();
    }

    /** Returns the latest usage sample of a running job. */
    public Optional<FromMom.UsageSample> latestSample(Job job) {
        return runs.latestSample(job);
    }

    /** Ends the runs that are waiting only for sisters that are down or have timed out. Call this once a second. */
    public void timeOutSisters() {
        runs.timeOutSisters();
    }

    /**
     * Forwards a message to a running job's first mom, and any other notice to all its moms. Returns whether the first
     * mom is connected.
     */
    public boolean forwardNotice(Job job, RunNotice notice) {
        return runs.forwardNotice(job, notice);
    }

    /** Returns, by mom, why jobs keep failing to start there. */
    public Map<String, String> repeatedStartFailures() {
        return runs.repeatedStartFailures();
    }

    /** Returns the failing hooks, by mom. */
    public Map<String, String> failingHooks() {
        return hooks.failingHooks();
    }

    /** Returns the runs that reconciliation has repaired since the last call, by mom. */
    public Map<String, String> drainRepairs() {
        return runs.drainRepairs();
    }

    /** Sends a mom a request about a stream. The function builds the request from its id. */
    public Future<StreamResult> sendStreamRequest(String mom, LongFunction<ToMom.StreamRequest> question) {
        return runs.readySession(mom)
                .map(session -> session.streamRequests.send(question))
                .orElseGet(
                        () -> Future.failedFuture(ErrorCode.UNAVAILABLE.because("node " + mom + " is not connected")));
    }

    /**
     * Marks down the nodes that are recorded as up but have no link, as after a server restart. Call this once a
     * second.
     */
    public void markAbsentNodesDown() {
        long now = writer.now();
        if (now - writer.activeSince() < RECONNECT_GRACE_SECONDS
                || Math.abs(now - lastReconnectAt) < RECONNECT_GAP_SECONDS
                || Math.abs(now - lastAbsenceScanAt) < ABSENCE_SCAN_INTERVAL_SECONDS) {
            return;
        }
        lastAbsenceScanAt = now;
        List<String> absent = writer.view()
                .nodes()
                .filter(node -> node.up() && !sessions.containsKey(Placement.momOf(node.name())))
                .map(Node::name)
                .toList();
        Home home = new Home(writer.serverIdentity().home());
        absent.stream()
                .filter(node -> Files.exists(home.momStoppedMarker(node)))
                .forEach(node -> writer.execute(new MarkMomStopped(node, run -> true)));
        if (!absent.isEmpty()) {
            writer.execute(new MarkNodesDown(absent));
        }
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange change : changes) {
            if (change.change().isOf(ObjectKind.HOOK)
                    || (change.change().isOf(ObjectKind.SERVER) && isLiveCluster() != hooksSentAsLiveCluster)) {
                sessions.values().forEach(this::sendHooks);
            }
            runs.committed(change);
            if (change.change() instanceof Change.PutObject putObject
                    && putObject.object() instanceof Node node
                    && !node.up()
                    && !node.stopped()) {
                // The node was deleted and created again while its mom was connected, so the mom must reconnect and
                // register again.
                runs.readySession(node.name()).ifPresent(session -> session.peer.close());
            }
        }
    }

    @Override
    public void onReloaded() {
        onStepDown();
    }

    @Override
    public void onStepDown() {
        List<MomSession> all = List.copyOf(sessions.values());
        sessions.clear();
        lastAbsenceScanAt = 0;
        runs.forgetAll();
        all.forEach(session -> session.peer.close());
    }

    /**
     * The same mom may reconnect before its old link is seen to be dead. A different mom may not take over its name.
     */
    private boolean canAdmit(FromMom.Hello hello) {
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
            lastReconnectAt = writer.now();
        }
        session.peer.onMessage(message -> onMessage(session, message));
        session.peer.onClose(() -> {
            session.streamRequests.failAll();
            if (sessions.remove(node, session)) {
                LOG.warn("Lost the mom of {}", node);
                writer.execute(new MarkNodesDown(List.of(node)));
            }
        });
        sendHooks(session);
        // The arrival is confirmed with the database first. Otherwise a server that was replaced, and does not know it
        // yet, would have its successor's runs killed.
        writer.executeConfirmed(new RegisterMom(session.hello))
                .onComplete(
                        arrived -> {
                            LOG.info("The mom of {} is connected", node);
                            runs.reconcileOnConnect(session);
                            answerRequeueDelay(session);
                        },
                        session::drop);
    }

    private void onMessage(MomSession session, FromMom message) {
        if (message instanceof FromMom.Ended ended) {
            runs.onRunEnded(session, ended);
        } else if (message instanceof FromMom.HookReport report) {
            hooks.onReport(session.node(), report);
        } else if (message instanceof FromMom.HardwareChanged changed) {
            writer.execute(new RegisterHardware(session.node(), changed.hardware()))
                    .onFailure(session::drop);
        } else if (message instanceof FromMom.Progress progress) {
            progress.samples().forEach(sample -> runs.onSample(session, sample));
        } else if (message instanceof FromMom.Stopping stopping) {
            dismiss(session, Set.copyOf(stopping.known())::contains);
        } else if (message instanceof FromMom.AskRequeueDelay) {
            session.awaitsRequeueDelay = true;
            answerRequeueDelay(session);
        } else if (message instanceof FromMom.StreamResponse streamResponse) {
            session.streamRequests.onResponse(streamResponse);
        } else if (message instanceof FromMom.RunInventory runInventory && session.ready) {
            runs.onInventory(session, runInventory);
        }
    }

    private void answerRequeueDelay(MomSession session) {
        if (session.awaitsRequeueDelay && session.ready) {
            session.awaitsRequeueDelay = false;
            session.send(
                    new ToMom.RequeueDelay(writer.view().server().settings().get(Server.NODE_FAIL_REQUEUE)));
        }
    }

    /** The mom takes the answer as proof that its jobs will not be requeued. */
    private Future<?> dismiss(MomSession session, Predicate<RunId> hasArrived) {
        return writer.executeConfirmed(new MarkMomStopped(session.node(), hasArrived))
                .onSuccess(recorded -> session.send(new ToMom.Quit()));
    }

    /**
     * Ignores the notice while the node has a link, which is either a new mom's or has not timed out yet. The notice
     * will be sent again.
     */
    private void confirmStop(LinkPeer<FromMom, ToMom> peer, FromMom.Stopped stopped) {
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
        writer.executeConfirmed(new MarkMomStopped(mom, Set.copyOf(stopped.known())::contains))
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

    private boolean isLiveCluster() {
        return RestoredCopy.isLive(writer.view().server().settings());
    }

    private void sendHooks(MomSession session) {
        hooksSentAsLiveCluster = isLiveCluster();
        session.send(new ToMom.Hooks(writer.view().all(ObjectKind.HOOK).stream()
                .map(Hook.class::cast)
                .map(hook -> hooksSentAsLiveCluster ? hook : hook.without(HookEvent.EXECHOST_PERIODIC))
                .filter(Hook::runsOnNodes)
                .toList()));
    }
}
