package org.partita.commands.agent;

import java.util.HashMap;
import java.util.Map;
import org.partita.core.error.Fatal;

/**
 * Bounds the input that the agent holds, and each user's commands. A command of ordinary size never needs any of the bytes, and a
 * quarter of them is out of any one user's reach.
 */
final class Budget {
    static final int FREE_BYTES = 64 << 10;

    private final long bytesAUser;
    private final int commandsAUser;
    private final Map<String, Account> accounts = new HashMap<>();
    private long spare;

    private static final class Account {
        final String user;
        long bytes;
        int commands;

        Account(String user) {
            this.user = user;
        }
    }

    Budget(long bytes, int commandsAUser) {
        spare = bytes;
        bytesAUser = bytes * 3 / 4;
        this.commandsAUser = commandsAUser;
    }

    Share share() {
        return new Share();
    }

    /** What one command has received since it last gave up its thread. */
    final class Share {
        private Account account = new Account("");
        private long bytes;
        private boolean isClosed;

        /** Input may arrive before it is known whose it is. */
        void belongsTo(String user) {
            synchronized (Budget.this) {
                if (isClosed) {
                    return;
                }
                account = accounts.computeIfAbsent(user, Account::new);
                account.bytes += excess(bytes);
                if (++account.commands > commandsAUser) {
                    throw new Fatal("you already run " + commandsAUser + " commands on this host; try again later");
                }
            }
        }

        void charge(int more) {
            synchronized (Budget.this) {
                long cost = excess(bytes + more) - excess(bytes);
                if (cost > spare || (cost > 0 && account.bytes + cost > bytesAUser)) {
                    throw new Fatal("the agent is busy with other large inputs; try again later");
                }
                spare -= cost;
                account.bytes += cost;
                bytes += more;
            }
        }

        void release() {
            synchronized (Budget.this) {
                spare += excess(bytes);
                account.bytes -= excess(bytes);
                bytes = 0;
            }
        }

        void close() {
            synchronized (Budget.this) {
                release();
                isClosed = true;
                if (--account.commands == 0) {
                    accounts.remove(account.user);
                }
            }
        }
    }

    private static long excess(long bytes) {
        return Math.max(0, bytes - FREE_BYTES);
    }
}
