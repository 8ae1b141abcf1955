package org.partita.sched.daemon;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.partita.core.wire.FromSched;

/** Sends proposed job starts to the server in batches, and tracks which batches are still unanswered. */
final class ProposalSender {
    private final Consumer<FromSched> server;
    private final Set<Long> unanswered = new HashSet<>();
    private long lastId;

    ProposalSender(Consumer<FromSched> server) {
        this.server = server;
    }

    void send(List<FromSched.Start> starts) {
        for (int from = 0; from < starts.size(); from += FromSched.Proposal.MAX_STARTS) {
            int to = Math.min(starts.size(), from + FromSched.Proposal.MAX_STARTS);
            unanswered.add(++lastId);
            server.accept(new FromSched.Proposal(lastId, starts.subList(from, to)));
        }
    }

    void markAnswered(long id) {
        unanswered.remove(id);
    }

    boolean isIdle() {
        return unanswered.isEmpty();
    }

    /**
     * Forgets the unanswered proposals when the connection closes, since their answers will never come. The next
     * snapshot shows which of the jobs started.
     */
    void reset() {
        unanswered.clear();
    }
}
