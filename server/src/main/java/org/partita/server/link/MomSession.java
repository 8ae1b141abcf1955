package org.partita.server.link;

import org.partita.core.link.Peer;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A mom that has said hello. It gets orders once that has been committed, and it is settled. */
final class MomSession {
    private static final Logger LOG = LoggerFactory.getLogger(MomSession.class);

    final Peer<FromMom, ToMom> peer;
    final FromMom.Hello hello;
    final MomQuestions questions;
    final RollCheck rolls;
    boolean settled;
    boolean awaitsRequeueDelay;

    MomSession(Peer<FromMom, ToMom> peer, FromMom.Hello hello) {
        this.peer = peer;
        this.hello = hello;
        questions = new MomQuestions(peer::send);
        rolls = new RollCheck(hello.node());
    }

    String node() {
        return hello.node();
    }

    void send(ToMom message) {
        peer.send(message);
    }

    /** The mom dials again and repeats whatever it has not seen acknowledged. */
    void drop(Throwable cause) {
        LOG.warn("Dropping the link to {}: {}", node(), cause.getMessage());
        peer.close();
    }
}
