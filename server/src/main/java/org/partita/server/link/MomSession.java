package org.partita.server.link;

import org.partita.core.link.LinkPeer;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.server.job.run.RunReconciler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection of a mom that has sent its hello message. It becomes ready, and gets orders, once its arrival has been
 * committed.
 */
public final class MomSession {
    private static final Logger LOG = LoggerFactory.getLogger(MomSession.class);

    public final LinkPeer<FromMom, ToMom> peer;
    public final FromMom.Hello hello;
    final MomStreamRequests streamRequests;
    public final RunReconciler reconciler;
    public boolean ready;
    boolean awaitsRequeueDelay;

    MomSession(LinkPeer<FromMom, ToMom> peer, FromMom.Hello hello) {
        this.peer = peer;
        this.hello = hello;
        streamRequests = new MomStreamRequests(peer::send);
        reconciler = new RunReconciler(hello.node());
    }

    public String node() {
        return hello.node();
    }

    public void send(ToMom message) {
        peer.send(message);
    }

    /** Closes the link. The mom then reconnects and resends whatever has not been acknowledged. */
    public void drop(Throwable cause) {
        LOG.warn("Dropping the link to {}: {}", node(), cause.getMessage());
        peer.close();
    }
}
