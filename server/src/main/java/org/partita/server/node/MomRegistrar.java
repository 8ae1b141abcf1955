package org.partita.server.node;

import io.vertx.core.Future;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.home.Home;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.server.link.MomLinks;
import org.partita.server.link.MomSession;
import org.partita.server.node.command.MarkMomStopped;
import org.partita.server.node.command.MarkNodesDown;
import org.partita.server.node.command.RegisterHardware;
import org.partita.server.node.command.RegisterMom;
import org.partita.server.state.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records nodes as up, down or stopped when their moms connect, are lost or say that they are stopping. */
public final class MomRegistrar {
    private static final Logger LOG = LoggerFactory.getLogger(MomRegistrar.class);

    /** How long moms have to reconnect to a new server before their nodes are marked down. */
    private static final int RECONNECT_GRACE_SECONDS = 10;
    /**
     * Thousands of moms need longer, so the grace period is extended while moms keep reconnecting at least this often.
     */
    private static final int RECONNECT_GAP_SECONDS = 5;

    private static final int ABSENCE_SCAN_INTERVAL_SECONDS = 30;

    private final Writer writer;
    private final MomLinks links;
    private long lastScanAt;
    private long lastScanEpoch;

    public MomRegistrar(Writer writer, MomLinks links) {
        this.writer = writer;
        this.links = links;
        links.on(FromMom.Hello.class, this::register);
        links.on(
                FromMom.HardwareChanged.class,
                (session, changed) -> writer.execute(new RegisterHardware(session.node(), changed.hardware()))
                        .onFailure(session::drop));
        links.on(
                FromMom.Stopping.class,
                (session, stopping) -> dismiss(session, Set.copyOf(stopping.known())::contains));
        links.on(FromMom.Stopped.class, this::confirmStop);
    }

    /** Tells each mom to exit, after committing that its jobs keep running. */
    public Future<?> dismissAll() {
        return Future.join(links.sessions().stream()
                .map(session -> dismiss(session, run -> true))
                .toList());
    }

    /**
     * Marks down the nodes that are recorded as up but have no link, as after a server restart. Call this once a
     * second.
     */
    public void markAbsentNodesDown() {
        long now = writer.now();
        if (now - writer.activeSince() < RECONNECT_GRACE_SECONDS
                || Math.abs(now - links.lastReconnectAt()) < RECONNECT_GAP_SECONDS
                || (lastScanEpoch == writer.epoch() && Math.abs(now - lastScanAt) < ABSENCE_SCAN_INTERVAL_SECONDS)) {
            return;
        }
        lastScanAt = now;
        lastScanEpoch = writer.epoch();
        List<String> absent = writer.view()
                .nodes()
                .filter(node ->
                        node.up() && links.session(Placement.momOf(node.name())).isEmpty())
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

    private void register(MomSession session, FromMom.Hello hello) {
        session.whenLost(() -> {
            LOG.warn("Lost the mom of {}", hello.node());
            writer.execute(new MarkNodesDown(List.of(hello.node())));
        });
        // The registration is confirmed with the database first. Otherwise a server that was replaced, and does not
        // know it yet, would have its successor's runs killed.
        writer.executeConfirmed(new RegisterMom(hello))
                .onComplete(
                        registered -> {
                            LOG.info("The mom of {} is connected", hello.node());
                            session.markReady();
                        },
                        session::drop);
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
    private void confirmStop(MomSession notifier, FromMom.Stopped stopped) {
        String mom = stopped.node();
        if (links.session(mom).isPresent()) {
            return;
        }
        if (writer.view()
                .node(mom)
                .map(Node::hardware)
                .filter(known -> known.life().equals(stopped.hardware().life()))
                .isEmpty()) {
            notifier.send(new ToMom.Dismissed("it knows no such mom of node " + mom));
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
                                    .forEach(run -> notifier.send(new ToMom.Forget(run)));
                            notifier.send(new ToMom.Quit());
                        },
                        notifier::drop);
    }
}
