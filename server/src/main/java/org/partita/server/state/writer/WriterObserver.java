package org.partita.server.state.writer;

import java.util.List;
import org.partita.server.state.Transaction;

/** A listener for the writer's commits, reloads and loss of the lease. */
public interface WriterObserver {
    /** Called after each command, to add changes that must be committed together with it. It must not refuse. */
    default void onDecided(Transaction transaction) {}

    /** Called when these changes have been applied to the read view, before their commands are answered. */
    void onCommitted(List<CommittedChange> changes);

    /** Called when the read view has been loaded again. It may contain changes that were never announced. */
    void onReloaded();

    /**
     * Called when uncommitted commands have been rolled back and are about to be decided again. The read view is
     * unchanged.
     */
    default void onRolledBack() {}

    /**
     * Called when the writer has dropped its live state. Nothing can be committed until it acquires the lease again.
     */
    default void onLeaseLost() {}

    /** Called when another server may have taken over. The read view is not to be trusted until it is loaded again. */
    default void onStepDown() {}
}
