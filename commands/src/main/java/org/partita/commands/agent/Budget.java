package org.partita.commands.agent;

import org.partita.core.error.Fatal;

/** Bounds the input that the agent holds. A command of ordinary size never needs any of the budget. */
final class Budget {
    static final int FREE_BYTES = 64 << 10;

    private long spare;

    Budget(long bytes) {
        spare = bytes;
    }

    Share share() {
        return new Share();
    }

    /** What one command has received since it last gave up its thread. */
    final class Share {
        private long bytes;

        void charge(int more) {
            synchronized (Budget.this) {
                long cost = excess(bytes + more) - excess(bytes);
                if (cost > spare) {
                    throw new Fatal("the agent is busy with other large inputs; try again later");
                }
                spare -= cost;
                bytes += more;
            }
        }

        void release() {
            synchronized (Budget.this) {
                spare += excess(bytes);
                bytes = 0;
            }
        }
    }

    private static long excess(long bytes) {
        return Math.max(0, bytes - FREE_BYTES);
    }
}
