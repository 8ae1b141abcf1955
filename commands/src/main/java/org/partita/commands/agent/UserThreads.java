package org.partita.commands.agent;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Lets each user hold only so many threads, so that one user's stalled commands cannot use up the host's. */
final class UserThreads {
    private final int most;
    private final Map<String, Line> lines = new HashMap<>();

    private static final class Line {
        final Deque<Runnable> waiting = new ArrayDeque<>();
        int threads;
    }

    UserThreads(int most) {
        this.most = most;
    }

    /** Runs the task on this thread, or returns at once and leaves it to the next of the user's threads to finish. */
    void take(String user, Runnable task) {
        if (!enter(user, task)) {
            return;
        }
        for (Runnable next = task; next != null; next = nextOrLeave(user)) {
            try {
                next.run();
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(UserThreads.class).error("A task of {} failed", user, e);
            }
        }
    }

    private synchronized boolean enter(String user, Runnable task) {
        Line line = lines.computeIfAbsent(user, unused -> new Line());
        if (line.threads == most) {
            line.waiting.add(task);
            return false;
        }
        line.threads++;
        return true;
    }

    private synchronized @Nullable Runnable nextOrLeave(String user) {
        Line line = requireNonNull(lines.get(user));
        Runnable next = line.waiting.poll();
        if (next == null && --line.threads == 0) {
            lines.remove(user);
        }
        return next;
    }
}
