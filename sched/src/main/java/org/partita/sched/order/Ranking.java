package org.partita.sched.order;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.policy.FormulaTerm;
import org.partita.sched.policy.Policy;
import org.partita.sched.view.ArrayTurns;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/** The order of jobs during one pass. Under fairshare, round robin and soft limits, each start changes it. */
public final class Ranking {
    /** Jobs whose order among themselves no start changes. */
    private record Kin(String queue, Object share, Owner owner, String project) {}

    private final Board board;
    private final Policy.Ordering policy;
    private final Shares shares;
    private final Levels levels;
    private final Optional<Score> score;
    private final Criteria criteria;
    private final Purses purses;
    private final boolean scoreUsesShares;
    private final Map<String, Long> served;
    private final ArrayTurns arrayTurns;
    private long starts = Long.MAX_VALUE / 2;

    public Ranking(Board board) {
        this.board = board;
        policy = board.policy().ordering();
        shares = new Shares(board);
        arrayTurns = policy.interleavesArrays() ? board.arrayTurns().copy() : new ArrayTurns();
        levels = new Levels(board, shares);
        score = policy.formula().map(formula -> new Score(board, formula));
        purses = new Purses(board);
        criteria = new Criteria(board, shares, purses, levels, score);
        scoreUsesShares = score.filter(
                        formula -> formula.uses(FormulaTerm.FAIRSHARE_FACTOR, FormulaTerm.FAIRSHARE_TREE_USAGE))
                .isPresent();
        served = policy.roundRobin() ? new HashMap<>(board.lastServed()) : new HashMap<>();
    }

    public Purses purses() {
        return purses;
    }

    public Levels levels() {
        return levels;
    }

    /** Why the order leaves a job out altogether. */
    public Optional<Reason> excludes(Turn turn) {
        if (!turn.job().isPending() || turn.ask().reservation().isPresent()) {
            return Optional.empty();
        }
        if (policy.fairShare()
                && policy.enforcesShares()
                && shares.atStart(turn.job()).target() == 0) {
            return Optional.of(new Reason.Never(Obstacle.NO_SHARES.reason()));
        }
        return policy.threshold()
                .filter(least -> score.isPresent() && turn.score() <= least)
                .map(Reason.BelowThreshold::new);
    }

    /** What the order makes of a job. */
    public List<Forecast.Term> explain(Turn turn) {
        return criteria.list(false).stream()
                .map(criterion ->
                        new Forecast.Term(criterion.name(), criterion.value().apply(turn)))
                .filter(term -> !term.value().isEmpty())
                .toList();
    }

    /** With the values that the job had when the pass began. */
    public Turn turn(Line line, Job job) {
        long predicted = policy.responsive()
                ? Prediction.seconds(
                        board.state().books().recentRuns(job.spec().owner().user()),
                        line.ask().length())
                : 0;
        return new Turn(
                line,
                job,
                line.ask(),
                purses.demote(job).isPresent(),
                levels.ofWaiting(line.ask(), job),
                0,
                arrayTurns.spotOf(job),
                score.isEmpty() ? 0 : score.get().of(line, job, shares::atStart),
                predicted);
    }

    Turn updated(Turn turn) {
        return !changesWithStarts()
                ? turn
                : new Turn(
                        turn.line(),
                        turn.job(),
                        turn.ask(),
                        turn.demoted(),
                        levels.ofWaiting(turn.ask(), turn.job()),
                        served.getOrDefault(turn.job().queue(), 0L),
                        turn.spot(),
                        scoreUsesShares
                                ? score.orElseThrow().of(turn.line(), turn.job(), shares::projected)
                                : turn.score(),
                        turn.predicted());
    }

    void started(Turn turn, Supplier<ChargeBasis> charge) {
        if (policy.interleavesArrays()) {
            arrayTurns.started(turn.job(), board.state());
        }
        if (changesWithStarts()) {
            shares.count(turn.job(), turn.ask().length(), charge);
            served.put(turn.job().queue(), ++starts);
        }
    }

    /** A top job has its room kept, so it counts against its owner's share as a start does. */
    void booked(Turn turn, Supplier<ChargeBasis> charge) {
        shares.count(turn.job(), turn.ask().length(), charge);
    }

    boolean changesWithStarts() {
        return policy.fairShare() || policy.roundRobin() || scoreUsesShares || levels.changeWithStarts();
    }

    boolean interleavesArrays() {
        return policy.interleavesArrays();
    }

    boolean hasBackfillOrder() {
        return board.policy().backfillsShortest() || policy.responsive();
    }

    Object kinOf(Job job) {
        if (!changesWithStarts()) {
            return this;
        }
        Object share =
                policy.fairShare() || scoreUsesShares || levels.changeWithStarts() ? shares.projected(job) : this;
        return levels.changeWithStarts()
                ? new Kin(job.queue(), share, job.spec().owner(), job.spec().project())
                : List.of(job.queue(), share);
    }

    Comparator<Turn> order(boolean backfilling) {
        List<Criterion> rules = criteria.list(backfilling);
        return (a, b) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < rules.size(); i++) {
                order = rules.get(i).order().compare(a, b);
            }
            return order;
        };
    }

    /** The jobs of a class differ only in how long they have waited. Mostly that leaves them as they were submitted. */
    Iterator<Job> jobsOf(Line line) {
        if (line.first().isArray()) {
            return new Subjobs(line);
        }
        boolean waitCounts =
                score.filter(formula -> formula.uses(FormulaTerm.ELIGIBLE_TIME)).isPresent()
                        || (policy.responsive() && !line.waitsInOrder());
        return waitCounts && line.jobs().size() > 1
                ? line.jobs().stream()
                        .map(job -> turn(line, job))
                        .sorted(order(false))
                        .map(Turn::job)
                        .iterator()
                : line.jobs().iterator();
    }
}
