package org.partita.commands.agent;

import java.util.HashMap;
import java.util.Map;
import org.partita.core.error.FatalException;

/**
 * Limits the input bytes that the agent buffers, and the number of commands that each user runs. A command of ordinary
 * size counts nothing against the byte limit, and one user can use at most three quarters of it.
 */
final class AgentQuota {
    static final int UNCOUNTED_BYTES = 64 << 10;

    private final long maxBytesPerUser;
    private final int maxCommandsPerUser;
    private final Map<String, UserUsage> usageByUser = new HashMap<>();
    private long availableBytes;

    private static final class UserUsage {
        final String user;
        long bytes;
        int commands;

        UserUsage(String user) {
            this.user = user;
        }
    }

    AgentQuota(long bytes, int maxCommandsPerUser) {
        availableBytes = bytes;
        maxBytesPerUser = bytes * 3 / 4;
        this.maxCommandsPerUser = maxCommandsPerUser;
    }

    CommandUsage newCommand() {
        return new CommandUsage();
    }

    /** Counts the bytes that one command has received since it last released its thread. */
    final class CommandUsage {
        private UserUsage userUsage = new UserUsage("");
        private long bytes;
        private boolean isClosed;

        /** Attributes the command to a user, along with any input that arrived before the user was known. */
        void assignTo(String user) {
            synchronized (AgentQuota.this) {
                if (isClosed) {
                    return;
                }
                userUsage = usageByUser.computeIfAbsent(user, UserUsage::new);
                userUsage.bytes += countedBytes(bytes);
                if (++userUsage.commands > maxCommandsPerUser) {
                    throw new FatalException(
                            "you already run " + maxCommandsPerUser + " commands on this host; try again later");
                }
            }
        }

        void charge(int more) {
            synchronized (AgentQuota.this) {
                long cost = countedBytes(bytes + more) - countedBytes(bytes);
                if (cost > availableBytes || (cost > 0 && userUsage.bytes + cost > maxBytesPerUser)) {
                    throw new FatalException("the agent is busy with other large inputs; try again later");
                }
                availableBytes -= cost;
                userUsage.bytes += cost;
                bytes += more;
            }
        }

        void release() {
            synchronized (AgentQuota.this) {
                availableBytes += countedBytes(bytes);
                userUsage.bytes -= countedBytes(bytes);
                bytes = 0;
            }
        }

        void close() {
            synchronized (AgentQuota.this) {
                release();
                isClosed = true;
                if (--userUsage.commands == 0) {
                    usageByUser.remove(userUsage.user);
                }
            }
        }
    }

    private static long countedBytes(long bytes) {
        return Math.max(0, bytes - UNCOUNTED_BYTES);
    }
}
