package org.partita.server.link;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.link.LinkPeer;
import org.partita.core.state.Change;
import org.partita.core.stream.StreamResult;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts the moms' connections, keeps one session for each node, and passes their messages to the handlers. */
public final class MomLinks implements WriterObserver {
    private static final Logger LOG = LoggerFactory.getLogger(MomLinks.class);

    private final ReadView readView;
    private final Map<String, MomSession> sessions = new HashMap<>();
    private final MessageHandlers<MomSession, FromMom> handlers = new MessageHandlers<>();
    private long lastReconnectAt;

    public MomLinks(ReadView readView) {
        this.readView = readView;
        on(FromMom.StreamResponse.class, (session, response) -> session.streamRequests.onResponse(response));
    }

    public <M extends FromMom> void on(Class<M> type, BiConsumer<MomSession, M> handler) {
        handlers.add(type, handler);
    }

    public void requireAllMessagesHandled() {
        handlers.requireAll(FromMom.class);
    }

    public void accept(LinkPeer<FromMom, ToMom> peer) {
        peer.onMessage(first -> {
            if (first instanceof FromMom.Hello hello && canAdmit(hello)) {
                handlers.dispatch(open(peer, hello), hello);
            } else if (first instanceof FromMom.Stopped stopped) {
                // The sender is not a mom and takes no orders, so it does not become the node's session.
                handlers.dispatch(new MomSession(peer, stopped), stopped);
            } else {
                peer.close();
            }
        });
    }

    public List<MomSession> sessions() {
        return List.copyOf(sessions.values());
    }

    public Optional<MomSession> session(String node) {
        return Optional.ofNullable(sessions.get(node));
    }

    public Optional<MomSession> readySession(String node) {
        return session(node).filter(MomSession::isReady);
    }

    public boolean isConnected(String node) {
        return readySession(node).isPresent();
    }

    public int connectedCount() {
        return (int) sessions.values().stream().filter(MomSession::isReady).count();
    }

    /** Returns when a mom last connected whose node was up without a link, as nodes are after a server restart. */
    public long lastReconnectAt() {
        return lastReconnectAt;
    }

    public Future<?> flushed() {
        return Future.all(sessions.values().stream().map(MomSession::flushed).toList());
    }

    /** Sends a mom a request about a stream. The function builds the request from its id. */
    public Future<StreamResult> sendStreamRequest(String mom, LongFunction<ToMom.StreamRequest> request) {
        return readySession(mom)
                .map(session -> session.streamRequests.send(request))
                .orElseGet(
                        () -> Future.failedFuture(ErrorCode.UNAVAILABLE.because("node " + mom + " is not connected")));
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange change : changes) {
            if (change.change() instanceof Change.PutObject putObject
                    && putObject.object() instanceof Node node
                    && !node.up()
                    && !node.stopped()) {
                // The node was deleted and created again while its mom was connected, so the mom must reconnect and
                // register again.
                readySession(node.name()).ifPresent(session -> session.peer.close());
            }
        }
    }

    @Override
    public void onReloaded() {
        onStepDown();
    }

    @Override
    public void onStepDown() {
        List<MomSession> all = sessions();
        sessions.clear();
        all.forEach(session -> session.peer.close());
    }

    /**
     * The same mom may reconnect before its old link is seen to be dead. A different mom may not take over its name.
     */
    private boolean canAdmit(FromMom.Hello hello) {
        MomSession present = sessions.get(hello.node());
        boolean admitted = present == null
                || present.greeting.hardware().life().equals(hello.hardware().life());
        if (!admitted) {
            LOG.warn("Refusing a second mom for node {}", hello.node());
        }
        return admitted;
    }

    private MomSession open(LinkPeer<FromMom, ToMom> peer, FromMom.Hello hello) {
        MomSession session = new MomSession(peer, hello);
        MomSession replaced = sessions.put(hello.node(), session);
        if (replaced != null) {
            replaced.peer.close();
        } else if (readView.view().node(hello.node()).filter(Node::up).isPresent()) {
            lastReconnectAt = readView.now();
        }
        peer.onMessage(message -> {
            if (!(message instanceof FromMom.Greeting)) {
                handlers.dispatch(session, message);
            }
        });
        peer.onClose(() -> {
            session.streamRequests.failAll();
            if (sessions.remove(hello.node(), session)) {
                session.lost.complete();
            }
        });
        return session;
    }
}
