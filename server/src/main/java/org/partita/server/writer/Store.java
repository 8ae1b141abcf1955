package org.partita.server.writer;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.partita.core.state.Change;
import org.partita.server.machine.Entry;

/** Where the writer makes its changes durable. */
public interface Store {
    /**
     * The live state as last committed.
     *
     * @param epoch the term that this server has just begun
     * @param unreadable what is wrong with each record other than a job's that could not be read, by its subject
     */
    record Contents(long epoch, long revision, long nextJobId, List<Change> changes, Map<String, String> unreadable) {}

    /**
     * Entries to commit as one.
     *
     * @param revision the last committed revision; the entries take the numbers after it
     * @param staleJobs those whose stored records are out of date, and must not be acted on after a restart
     */
    record Batch(long epoch, long revision, long nextJobId, List<Entry> entries, List<Long> staleJobs) {
        public Batch(long epoch, long revision, long nextJobId, List<Entry> entries) {
            this(epoch, revision, nextJobId, entries, List.of());
        }

        /** The batch that follows this one, and only notes these jobs. */
        Batch thenNoting(List<Long> stale) {
            return new Batch(epoch, revision + entries.size(), nextJobId, List.of(), stale);
        }

        Batch of(List<Entry> others) {
            return new Batch(epoch, revision, nextJobId, others);
        }
    }

    /** Begins a new term, after which no commit of an earlier one can succeed, and loads the live state. */
    Future<Contents> open();

    /** Loads the live state again, within a term. */
    Future<Contents> reload(long epoch);

    /** Commits a batch and renews the lease. After any failure but a {@link DataError}, the batch may or may not be stored. */
    Future<Void> commit(Batch batch);

    /** Fails as a commit of the batch would, and stores nothing. */
    Future<Void> tryOut(Batch batch);
}
