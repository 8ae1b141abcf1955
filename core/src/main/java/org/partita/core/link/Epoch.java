package org.partita.core.link;

import java.util.function.LongSupplier;

/** Which server's term a link belongs to. A server that was replaced must not be obeyed. */
public interface Epoch {
    long current();

    /** Whether a message with this epoch may be acted on. */
    boolean admits(long epoch);

    /** For the server: a peer that has heard from a later server shows that this one was replaced. */
    static Epoch leading(LongSupplier own) {
        return new Epoch() {
            @Override
            public long current() {
                return own.getAsLong();
            }

            @Override
            public boolean admits(long epoch) {
                return epoch <= current();
            }
        };
    }

    /** For a scheduler or a mom: it follows the latest server that it has heard from. */
    static Epoch following() {
        return new Epoch() {
            private long latest;

            @Override
            public long current() {
                return latest;
            }

            @Override
            public boolean admits(long epoch) {
                latest = Math.max(latest, epoch);
                return epoch == latest;
            }
        };
    }
}
