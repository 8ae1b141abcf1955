package org.partita.sched.plan;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.sched.order.Purses;
import org.partita.sched.order.Turn;
import org.partita.sched.view.Board;

/** Keeps a job to the nodes that its budgets can pay for. */
record Thrift(Board board, Purses purses) {
    /**
     * A job that cannot afford every node.
     *
     * @param narrowed its turn on the nodes that it can afford, if those could hold it
     */
    record Shortfall(Reason reason, Optional<Turn> narrowed) {}

    Optional<Shortfall> of(Turn turn) {
        if (board.state().budgets().isEmpty()) {
            return Optional.empty();
        }
        Double affordable = null;
        for (double rate : board.asks().chargeRates()) {
            Optional<Reason> lack = purses.stop(turn.job(), rate);
            if (lack.isPresent()) {
                return Optional.of(new Shortfall(
                        lack.get(),
                        Optional.ofNullable(affordable)
                                .flatMap(most -> board.asks().upToRate(turn.job(), most))
                                .map(turn::asking)));
            }
            affordable = rate;
        }
        return Optional.empty();
    }
}
