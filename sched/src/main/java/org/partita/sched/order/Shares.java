package org.partita.sched.order;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.fairshare.Ledger;
import org.partita.core.fairshare.Share;
import org.partita.core.fairshare.Standings;
import org.partita.core.fairshare.Tariff;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.ShareTree;
import org.partita.sched.timeline.Length;
import org.partita.sched.view.Board;

/** The fairshare tree during one pass. It is worked out only if the policy asks about it. */
final class Shares {
    /** What a job that gives no walltime is expected to use, for the rest of the pass that starts it. */
    private static final long ASSUMED_SECONDS = 3600;

    private record Trees(Tariff tariff, Standings atStart, Standings projected) {}

    private final Board board;
    private @Nullable Trees trees;

    Shares(Board board) {
        this.board = board;
    }

    Share atStart(Job job) {
        return trees().atStart().of(trees().tariff().entity().of(job));
    }

    /** With the jobs that this pass has started or booked counted at their full walltimes. */
    Share projected(Job job) {
        return trees().projected().of(trees().tariff().entity().of(job));
    }

    /** Counts a job that the pass starts, or plans as a top job. */
    void count(Job job, Length length, Supplier<ChargeBasis> charge) {
        if (trees != null) {
            long seconds = length.known() ? length.seconds() : ASSUMED_SECONDS;
            ChargeBasis held = charge.get();
            projected(job)
                    .add(trees.tariff()
                            .price(
                                    job,
                                    held,
                                    seconds,
                                    held.cpuSeconds(job.request().resources(), (double) seconds)));
        }
    }

    private Trees trees() {
        if (trees == null) {
            Ledger ledger = Ledger.of(board.state(), board.sched(), board.now());
            Map<String, Double> usage = ledger.usage();
            // Everyone who waits has a place from the start, since a newcomer changes the shares of "unknown".
            board.lines()
                    .forEach(line -> usage.putIfAbsent(ledger.tariff().entity().of(line.first()), Ledger.LEAST));
            ShareTree tree = board.policy().tree();
            int unknownShares = board.policy()
                    .settings()
                    .get(PolicyAttributes.UNKNOWN_SHARES)
                    .intValue();
            trees = new Trees(
                    ledger.tariff(),
                    new Standings(tree, unknownShares, usage),
                    new Standings(tree, unknownShares, usage));
        }
        return trees;
    }
}
