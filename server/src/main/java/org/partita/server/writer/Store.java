package org.partita.server.writer;

import io.vertx.core.Future;
import java.util.List;
import org.partita.core.state.Change;
import org.partita.server.machine.Entry;

/** Where the writer makes its changes durable. */
public interface Store {
    /**
     * The live state as last committed.
     *
     * @param epoch the term that this server has just begun
     */
    record Contents(long epoch, long revision, long nextJobId, List<Change> changes) {}

    /**
     * Entries to commit as one.
     *
     * @param revision the last committed revision; the entries take the numbers after it
     */
    record Batch(long epoch, long revision, long nextJobId, List<Entry> entries) {}

    /** Begins a new term, after which no commit of an earlier one can succeed, and loads the live state. */
    Future<Contents> open();

    /** Commits a batch and renews the lease. After a failure, the batch may or may not be stored. */
    Future<Void> commit(Batch batch);
}
