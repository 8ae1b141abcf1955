package org.partita.sched.daemon;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.partita.core.wire.FromSched;

/** Sends starts to the server, and knows whether it has answered them all. */
final class Proposals {
    private final Consumer<FromSched> server;
    private final Set<Long> unanswered = new HashSet<>();
    private long lastId;

    Proposals(Consumer<FromSched> server) {
        this.server = server;
    }

    void send(List<FromSched.Start> starts) {
        for (int from = 0; from < starts.size(); from += FromSched.Proposal.MOST_STARTS) {
            int to = Math.min(starts.size(), from + FromSched.Proposal.MOST_STARTS);
            unanswered.add(++lastId);
            server.accept(new FromSched.Proposal(lastId, starts.subList(from, to)));
        }
    }

    void answered(long id) {
        unanswered.remove(id);
    }

    boolean areAnswered() {
        return unanswered.isEmpty();
    }

    /** No answer outlives its connection; the next snapshot shows what became of the starts. */
    void abandon() {
        unanswered.clear();
    }
}
