package org.partita.server.link;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import org.partita.core.link.LinkPeer;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connection of one mom. It becomes ready, and gets orders, once the mom's registration has been committed. */
public final class MomSession {
    private static final Logger LOG = LoggerFactory.getLogger(MomSession.class);

    final LinkPeer<FromMom, ToMom> peer;
    final FromMom.Greeting greeting;
    final MomStreamRequests streamRequests;
    final Promise<Void> lost = Promise.promise();
    private final Promise<Void> ready = Promise.promise();

    MomSession(LinkPeer<FromMom, ToMom> peer, FromMom.Greeting greeting) {
        this.peer = peer;
        this.greeting = greeting;
        streamRequests = new MomStreamRequests(peer::send);
    }

    public String node() {
        return greeting.node();
    }

    public boolean speaksProtocol(int version) {
        return greeting instanceof FromMom.Hello hello && hello.protocol() >= version;
    }

    public void markReady() {
        ready.complete();
    }

    public boolean isReady() {
        return ready.future().isComplete();
    }

    /** Actions that wait for readiness run in the order in which they were given. */
    public void whenReady(Runnable action) {
        ready.future().onSuccess(done -> action.run());
    }

    /** The action runs when the link closes, unless a newer link has replaced it or the server has stepped down. */
    public void whenLost(Runnable action) {
        lost.future().onSuccess(done -> action.run());
    }

    public void send(ToMom message) {
        peer.send(message);
    }

    public Future<?> flushed() {
        return peer.flushed();
    }

    /** Closes the link. The mom then reconnects and resends whatever has not been acknowledged. */
    public void drop(Throwable cause) {
        LOG.warn("Dropping the link to {}: {}", node(), cause.getMessage());
        peer.close();
    }
}
