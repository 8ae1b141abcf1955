package org.partita.server.state.writer;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.partita.core.state.Change;
import org.partita.server.state.ChangeEntry;

/** The durable storage to which the writer commits its changes. */
public interface StateStore {
    /**
     * The live state as last committed.
     *
     * @param epoch the epoch of the lease that this server has just acquired
     * @param unreadable what is wrong with each unreadable record other than a job's, by its subject
     */
    record LoadedState(
            long epoch, long revision, long nextJobId, List<Change> changes, Map<String, String> unreadable) {}

    /**
     * Entries to commit atomically.
     *
     * @param revision the last committed revision; the entries take the numbers after it
     * @param staleJobs the jobs whose stored records are out of date, and must not be acted on after a restart
     */
    record Batch(long epoch, long revision, long nextJobId, List<ChangeEntry> entries, List<Long> staleJobs) {
        public Batch(long epoch, long revision, long nextJobId, List<ChangeEntry> entries) {
            this(epoch, revision, nextJobId, entries, List.of());
        }

        /** Returns a batch to follow this one, which only marks these jobs as stale. */
        Batch followUpForStaleJobs(List<Long> stale) {
            return new Batch(epoch, revision + entries.size(), nextJobId, List.of(), stale);
        }

        Batch withEntries(List<ChangeEntry> others) {
            return new Batch(epoch, revision, nextJobId, others);
        }
    }

    /**
     * Acquires the lease with a new epoch, after which no commit of an earlier epoch can succeed, and loads the live
     * state.
     */
    Future<LoadedState> open();

    /** Loads the live state again, within the same epoch. */
    Future<LoadedState> reload(long epoch);

    /** Commits a batch and renews the lease. After any failure but a {@link RejectedDataException}, the batch may or may not be stored. */
    Future<Void> commit(Batch batch);

    /** Fails as a commit of the batch would, but stores nothing. */
    Future<Void> trialCommit(Batch batch);
}
