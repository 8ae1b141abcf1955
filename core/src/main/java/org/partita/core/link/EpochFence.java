package org.partita.core.link;

import java.util.function.LongSupplier;

/** Fences a link by the epoch of the server's lease, so that a server that was replaced is not obeyed. */
public interface EpochFence {
    long current();

    /** Whether a message with this epoch may be acted on. */
    boolean accepts(long epoch);

    /**
     * Returns the server's fence. It rejects a higher epoch, because a peer that has heard from a later server shows
     * that this one was replaced.
     */
    static EpochFence forServer(LongSupplier own) {
        return new EpochFence() {
            @Override
            public long current() {
                return own.getAsLong();
            }

            @Override
            public boolean accepts(long epoch) {
                return epoch <= current();
            }
        };
    }

    /** Returns the fence of a scheduler or a mom, which accepts only the highest epoch that it has seen. */
    static EpochFence forClient() {
        return new EpochFence() {
            private long latest;

            @Override
            public long current() {
                return latest;
            }

            @Override
            public boolean accepts(long epoch) {
                latest = Math.max(latest, epoch);
                return epoch == latest;
            }
        };
    }
}
