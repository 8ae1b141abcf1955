package org.partita.sched.order;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.partita.core.fairshare.Share;
import org.partita.core.fit.RunClaim;
import org.partita.core.formula.Formula;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.policy.SortKey;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Span;
import org.partita.sched.policy.Policy;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/** The rules of the order of jobs under one policy, the most decisive first. Each breaks the ties of those before it. */
final class Criteria {
    private final Board board;
    private final Policy.Ordering policy;
    private final Shares shares;
    private final Levels levels;
    private final Purses purses;
    private final Optional<Score> score;

    Criteria(Board board, Shares shares, Purses purses, Levels levels, Optional<Score> score) {
        this.purses = purses;
        this.board = board;
        this.shares = shares;
        this.levels = levels;
        this.score = score;
        policy = board.policy().ordering();
    }

    /** Once the top jobs are planned, the rest may be tried in another order. */
    List<Criterion> list(boolean backfilling) {
        List<Criterion> list = new ArrayList<>();
        if (!board.state().reservations().running().isEmpty()
                && board.state().serverTally().inState('S') > 0) {
            Map<Long, Boolean> known = new HashMap<>();
            Predicate<Turn> goesFirst = turn -> turn.job().isSuspended()
                    && known.computeIfAbsent(
                            turn.job().id(),
                            id -> RunClaim.goesBeforeReservation(board.state(), turn.job(), board.now()));
            list.add(new Criterion(
                    "started earlier",
                    Comparator.comparing(goesFirst.negate()::test),
                    turn -> goesFirst.test(turn) ? "goes before the jobs of the reservation on its nodes" : ""));
        }
        if (!board.state().reservations().all().isEmpty()) {
            list.add(new Criterion(
                    "reservation",
                    Comparator.comparing(turn -> turn.ask().reservation().isEmpty()),
                    turn -> turn.ask().reservation().isEmpty() ? "" : "goes before the jobs of other queues"));
        }
        if (!board.state().kin().yielding().isEmpty()) {
            list.add(new Criterion(
                    "wait is over",
                    Comparator.comparing(turn -> turn.job().waitPhase() != Run.Wait.OVER),
                    turn -> turn.job().waitPhase() == Run.Wait.OVER ? "goes before top jobs" : ""));
        }
        if (board.policy().preemption().enabled()) {
            list.add(new Criterion(
                    "preemption level", (a, b) -> a.level().compareTo(b.level()), turn -> levels.name(turn.level())));
        }
        list.add(new Criterion(
                "suspended",
                (a, b) -> Boolean.compare(a.job().isPending(), b.job().isPending()),
                turn -> turn.job().isPending() ? "" : "goes before queued jobs"));
        if (!board.state().budgets().isEmpty()) {
            list.add(new Criterion(
                    "budget",
                    Comparator.comparing(Turn::demoted),
                    turn -> purses.demote(turn.job())
                            .map(reason -> reason.text() + ", so it goes last")
                            .orElse("")));
        }
        if (backfilling && board.policy().backfillsShortest()) {
            list.add(new Criterion(
                    "walltime",
                    Comparator.comparingLong(turn -> turn.ask().length().seconds()),
                    turn -> ""));
        }
        if (policy.byQueue() || policy.roundRobin()) {
            list.add(new Criterion(
                    "queue priority",
                    (a, b) -> Long.compare(b.ask().queuePriority(), a.ask().queuePriority()),
                    turn -> Long.toString(turn.ask().queuePriority())));
        }
        if (policy.roundRobin()) {
            list.add(new Criterion(
                    "round robin",
                    Comparator.comparingLong(Turn::served),
                    turn -> "queues of equal priority take turns"));
        }
        score.ifPresent(formula -> list.add(new Criterion(
                "job_sort_formula",
                (a, b) -> Double.compare(b.score(), a.score()),
                turn -> formula.explain(turn.line(), turn.job(), shares::atStart))));
        if (policy.fairShare()) {
            list.add(new Criterion(
                    "fairshare",
                    (a, b) -> Share.compare(shares.projected(a.job()), shares.projected(b.job())),
                    turn -> standing(shares.atStart(turn.job()))));
        }
        policy.keys().forEach(key -> list.add(byKey(key)));
        if (policy.responsive()) {
            list.addAll(responsive(backfilling));
        }
        list.add(new Criterion(
                "tree",
                (a, b) -> inTrees(a.job(), b.job()),
                turn -> board.state().kin().keepsParentWaiting(turn.job())
                        ? "descendants go first while a parent is on nodes"
                        : ""));
        if (policy.interleavesArrays()) {
            list.add(new Criterion(
                    "interleave_arrays",
                    Comparator.comparing(Turn::spot),
                    turn -> turn.job().isSubjob() ? "the array goes to the back after each start" : ""));
        }
        list.add(new Criterion(
                "submission", (a, b) -> Line.ORDER.compare(a.job(), b.job()), turn -> "earlier jobs first"));
        return list;
    }

    /** How long a job has waited if that is past the guard against starving, else 0. */
    long overdue(Job job) {
        long waited = waited(job);
        return waited >= policy.maxWait() ? waited : 0;
    }

    private long waited(Job job) {
        return board.state().accruals().eligibleSeconds(job, board.now());
    }

    private List<Criterion> responsive(boolean backfilling) {
        if (backfilling) {
            return List.of(new Criterion("predicted time", Comparator.comparingLong(Turn::predicted), turn -> ""));
        }
        return List.of(
                new Criterion(
                        "waited",
                        (a, b) -> Long.compare(overdue(b.job()), overdue(a.job())),
                        turn -> new Span(waited(turn.job())).text() + "; jobs go first from "
                                + new Span(policy.maxWait()).text()),
                new Criterion(
                        "predicted size",
                        Comparator.comparingDouble(
                                turn -> overdue(turn.job()) > 0 ? 0 : (double) turn.predicted() * (double) cpus(turn)),
                        turn -> cpus(turn) + " CPUs for " + new Span(turn.predicted()).text()));
    }

    private Criterion byKey(SortKey key) {
        if (key.name().equals(SortKey.PREEMPT_PRIORITY)) {
            Comparator<Turn> highFirst = Comparator.comparing(Turn::level);
            return new Criterion(
                    "job_sort_key " + key.text(),
                    key.highFirst() ? highFirst : highFirst.reversed(),
                    turn -> levels.name(turn.level()));
        }
        ToDoubleFunction<Turn> value = switch (key.name()) {
            case SortKey.JOB_PRIORITY -> turn -> turn.job().spec().priority();
            case SortKey.FAIRSHARE_PERC -> turn -> shares.atStart(turn.job()).target();
            // A job without a walltime is longer than any that has one.
            default ->
                turn -> Optional.ofNullable(board.state()
                                .catalog()
                                .valueIn(turn.job().request().resources(), key.name()))
                        .map(Formula::number)
                        .orElse(key.name().equals(BuiltIn.WALLTIME) ? Double.POSITIVE_INFINITY : 0);
        };
        Comparator<Turn> rising = Comparator.comparingDouble(value);
        return new Criterion(
                "job_sort_key " + key.text(),
                key.highFirst() ? rising.reversed() : rising,
                turn -> Criterion.number(value.applyAsDouble(turn)));
    }

    /** The oldest tree first and within it the deepest job, which keeps the fewest parents waiting. */
    private int inTrees(Job a, Job b) {
        boolean aIsAwaited = board.state().kin().keepsParentWaiting(a);
        boolean bIsAwaited = board.state().kin().keepsParentWaiting(b);
        if (!aIsAwaited || !bIsAwaited) {
            return Boolean.compare(bIsAwaited, aIsAwaited);
        }
        return a.root() != b.root() ? Long.compare(a.root(), b.root()) : Integer.compare(b.depth(), a.depth());
    }

    private static long cpus(Turn turn) {
        return turn.job().request().resources().amount(BuiltIn.NCPUS);
    }

    private static String standing(Share share) {
        return String.format(
                Locale.ROOT,
                "%s has usage %.0f, which counts as %.1f%% of all, against a share of %.1f%%",
                share.name(),
                share.usage(),
                100 * share.treeUsage(),
                100 * share.target());
    }
}
