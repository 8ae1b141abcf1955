package org.partita.server.rest.throttle;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.partita.core.error.ErrorCode;

/**
 * Shares an amount of something among users. A request that does not fit waits in its user's line, and the lines take turns at
 * what comes free. Each step costs the same however many wait. It belongs to one thread.
 */
final class Turnstile {
    /** So much for one user, and so much for all together. */
    record Bound(long each, long all) {
        static final Bound NONE = new Bound(0, 0);

        static Bound each(long most) {
            return new Bound(most, Long.MAX_VALUE);
        }
    }

    private final String what;
    private final Bound room;
    private final Bound line;
    private final Map<String, Account> accounts = new HashMap<>();
    /** Those whose next ticket lacks only the room of all. The first is never passed, or a large ticket could wait for ever. */
    private final Set<Account> due = new LinkedHashSet<>();

    private long held;
    private long waiting;
    private boolean admitting;

    private static final class Account {
        final String user;
        final Set<Ticket> line = new LinkedHashSet<>();
        long held;

        Account(String user) {
            this.user = user;
        }

        Ticket next() {
            return line.iterator().next();
        }
    }

    /** A ticket that is larger than the room gets in when it is alone. */
    Turnstile(String what, Bound room, Bound line) {
        this.what = what;
        this.room = room;
        this.line = line;
    }

    /** Refuses one that would have to wait in a full line. */
    Ticket enter(String user, long weight) {
        Account account = accounts.computeIfAbsent(user, Account::new);
        Ticket ticket = new Ticket(account, weight);
        if (account.line.isEmpty()
                && due.isEmpty()
                && fits(weight, account.held, room.each())
                && fits(weight, held, room.all())) {
            ticket.admit();
        } else if (account.line.size() < line.each() && waiting < line.all()) {
            account.line.add(ticket);
            waiting++;
            review(account);
        } else {
            boolean own = !account.line.isEmpty() || !fits(weight, account.held, room.each());
            review(account);
            throw ErrorCode.TOO_MANY.because(
                    (own ? "you have" : "the server has") + " too many " + what + "; try again later");
        }
        return ticket;
    }

    boolean isIdle() {
        return accounts.isEmpty() && held == 0 && waiting == 0;
    }

    private static boolean fits(long weight, long taken, long most) {
        return taken == 0 || taken + weight <= most;
    }

    private void review(Account account) {
        if (!account.line.isEmpty() && fits(account.next().weight, account.held, room.each())) {
            due.add(account);
        } else {
            due.remove(account);
        }
        if (account.line.isEmpty() && account.held == 0) {
            accounts.remove(account.user, account);
        }
    }

    /** Whoever is admitted may leave at once, so this loops where it would otherwise recurse. */
    private void admitNext() {
        if (admitting) {
            return;
        }
        admitting = true;
        try {
            while (!due.isEmpty() && fits(due.iterator().next().next().weight, held, room.all())) {
                Account account = due.iterator().next();
                Ticket ticket = account.next();
                due.remove(account);
                account.line.remove(ticket);
                waiting--;
                ticket.admit();
            }
        } finally {
            admitting = false;
        }
    }

    /** A place inside, or in the line. */
    final class Ticket {
        private final Account account;
        private final Promise<Void> admitted = Promise.promise();
        private long weight;

        private Ticket(Account account, long weight) {
            this.account = account;
            this.weight = weight;
        }

        /** It never completes for one that leaves the line. */
        Future<Void> admitted() {
            return admitted.future();
        }

        /** Gives back all that it holds beyond this much. */
        void keep(long most) {
            if (admitted.future().isComplete() && most < weight) {
                account.held -= weight - most;
                held -= weight - most;
                weight = most;
                review(account);
                admitNext();
            }
        }

        /** It may be repeated. */
        void leave() {
            if (account.line.remove(this)) {
                waiting--;
                review(account);
                admitNext();
            } else {
                keep(0);
            }
        }

        private void admit() {
            account.held += weight;
            held += weight;
            review(account);
            admitted.complete();
        }
    }
}
