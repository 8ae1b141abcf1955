package org.partita.server.http.throttle;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.partita.core.error.ErrorCode;

/**
 * An asynchronous, weighted semaphore that is fair among users. A request that does not fit waits in its user's queue,
 * and the queues are served round-robin as capacity is released. Each operation takes constant time however many
 * requests wait. It is not thread-safe.
 */
final class FairSemaphore {
    /** A limit for each user, and a limit for all users together. */
    record Limits(long perUser, long total) {
        static final Limits NONE = new Limits(0, 0);

        static Limits perUser(long max) {
            return new Limits(max, Long.MAX_VALUE);
        }
    }

    private final String what;
    private final Limits capacity;
    private final Limits queueLimit;
    private final Map<String, UserQueue> queuesByUser = new HashMap<>();
    /**
     * The users whose next permit is blocked only by the total capacity, in round-robin order. The first is never
     * skipped, or a large request could starve.
     */
    private final Set<UserQueue> ready = new LinkedHashSet<>();

    private long held;
    private long waiting;
    private boolean admitting;

    private static final class UserQueue {
        final String user;
        final Set<Permit> queued = new LinkedHashSet<>();
        long held;

        UserQueue(String user) {
            this.user = user;
        }

        Permit next() {
            return queued.iterator().next();
        }
    }

    /** A request that is larger than the capacity is admitted when it is alone. */
    FairSemaphore(String what, Limits capacity, Limits queueLimit) {
        this.what = what;
        this.capacity = capacity;
        this.queueLimit = queueLimit;
    }

    /**
     * Returns a permit that is either admitted or queued. Refuses a request that would have to wait in a full queue.
     */
    Permit acquire(String user, long weight) {
        UserQueue owner = queuesByUser.computeIfAbsent(user, UserQueue::new);
        Permit permit = new Permit(owner, weight);
        if (owner.queued.isEmpty()
                && ready.isEmpty()
                && fits(weight, owner.held, capacity.perUser())
                && fits(weight, held, capacity.total())) {
            permit.admit();
        } else if (owner.queued.size() < queueLimit.perUser() && waiting < queueLimit.total()) {
            owner.queued.add(permit);
            waiting++;
            updateReady(owner);
        } else {
            boolean own = !owner.queued.isEmpty() || !fits(weight, owner.held, capacity.perUser());
            updateReady(owner);
            throw ErrorCode.TOO_MANY.because(
                    (own ? "you have" : "the server has") + " too many " + what + "; try again later");
        }
        return permit;
    }

    boolean isIdle() {
        return queuesByUser.isEmpty() && held == 0 && waiting == 0;
    }

    private static boolean fits(long weight, long taken, long max) {
        return taken == 0 || taken + weight <= max;
    }

    private void updateReady(UserQueue owner) {
        if (!owner.queued.isEmpty() && fits(owner.next().weight, owner.held, capacity.perUser())) {
            ready.add(owner);
        } else {
            ready.remove(owner);
        }
        if (owner.queued.isEmpty() && owner.held == 0) {
            queuesByUser.remove(owner.user, owner);
        }
    }

    /** An admitted request may release its permit at once, so this method loops to avoid recursion. */
    private void admitNext() {
        if (admitting) {
            return;
        }
        admitting = true;
        try {
            while (!ready.isEmpty() && fits(ready.iterator().next().next().weight, held, capacity.total())) {
                UserQueue owner = ready.iterator().next();
                Permit permit = owner.next();
                ready.remove(owner);
                owner.queued.remove(permit);
                waiting--;
                permit.admit();
            }
        } finally {
            admitting = false;
        }
    }

    /** A request's share of the semaphore, either admitted or still queued. */
    final class Permit {
        private final UserQueue owner;
        private final Promise<Void> admitted = Promise.promise();
        private long weight;

        private Permit(UserQueue owner, long weight) {
            this.owner = owner;
            this.weight = weight;
        }

        /** The future never completes if the permit is released while it is queued. */
        Future<Void> admitted() {
            return admitted.future();
        }

        /** Releases whatever the permit holds beyond this amount. */
        void shrinkTo(long max) {
            if (admitted.future().isComplete() && max < weight) {
                owner.held -= weight - max;
                held -= weight - max;
                weight = max;
                updateReady(owner);
                admitNext();
            }
        }

        /** Releases the permit, or takes it out of its queue. This is idempotent. */
        void release() {
            if (owner.queued.remove(this)) {
                waiting--;
                updateReady(owner);
                admitNext();
            } else {
                shrinkTo(0);
            }
        }

        private void admit() {
            owner.held += weight;
            held += weight;
            updateReady(owner);
            admitted.complete();
        }
    }
}
