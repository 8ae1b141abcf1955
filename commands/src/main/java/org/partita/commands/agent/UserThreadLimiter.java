package org.partita.commands.agent;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Limits the threads that each user occupies, so that one user's stalled commands cannot exhaust the host's threads.
 */
final class UserThreadLimiter {
    private final int maxThreadsPerUser;
    private final Map<String, UserQueue> queues = new HashMap<>();

    private static final class UserQueue {
        final Deque<Runnable> waiting = new ArrayDeque<>();
        int threads;
    }

    UserThreadLimiter(int maxThreadsPerUser) {
        this.maxThreadsPerUser = maxThreadsPerUser;
    }

    /**
     * Runs the task on this thread. If the user is at the limit, it queues the task for the next of the user's threads
     * to finish, and returns at once.
     */
    void runOrEnqueue(String user, Runnable task) {
        if (!acquireOrEnqueue(user, task)) {
            return;
        }
        for (Runnable next = task; next != null; next = pollOrRelease(user)) {
            try {
                next.run();
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(UserThreadLimiter.class).error("A task of {} failed", user, e);
            }
        }
    }

    private synchronized boolean acquireOrEnqueue(String user, Runnable task) {
        UserQueue userQueue = queues.computeIfAbsent(user, unused -> new UserQueue());
        if (userQueue.threads == maxThreadsPerUser) {
            userQueue.waiting.add(task);
            return false;
        }
        userQueue.threads++;
        return true;
    }

    private synchronized @Nullable Runnable pollOrRelease(String user) {
        UserQueue userQueue = requireNonNull(queues.get(user));
        Runnable next = userQueue.waiting.poll();
        if (next == null && --userQueue.threads == 0) {
            queues.remove(user);
        }
        return next;
    }
}
