package org.partita.sched.plan;

import org.partita.core.fit.Obstacle;
import org.partita.core.job.Job;
import org.partita.core.wire.Reply;
import org.partita.sched.order.Level;
import org.partita.sched.order.Ranking;
import org.partita.sched.order.Turn;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/** Finds room for a job that an operator wants run now, whatever its place in line, its run limits and the hour. */
public final class OutOfTurn {

    private OutOfTurn() {}

    /** Leaves the board as it found it. */
    public static Reply answer(Board board, Job job) {
        Line line = Line.alone(job, waiting -> board.asks().of(waiting).map(Ask::outOfTurn))
                .orElse(null);
        if (line == null) {
            return new Reply.Declined("scheduler " + board.sched().name() + " does not serve queue " + job.queue());
        }
        Ask ask = line.ask();
        if (ask.reservation().filter(reservation -> !reservation.isRunning()).isPresent()) {
            return new Reply.NoRoom(Obstacle.QUEUE_STOPPED.reason(), null);
        }
        Ranking ranking = new Ranking(board);
        Turn turn = new Turn(
                line,
                job,
                line.ask(),
                false,
                Level.ABOVE_ALL,
                0,
                ranking.turn(line, job).spot(),
                0,
                0);
        try (Sketch sketch = new Sketch(board)) {
            Preemptor preemptor = new Preemptor(board, sketch, ranking.levels(), victim -> {});
            if (ask.never().isEmpty()
                    && (sketch.start(turn, ask) || (ask.reservation().isEmpty() && preemptor.startAtOnce(turn)))) {
                return new Reply.Room(sketch.starts().get(0));
            }
            return new Reply.NoRoom(
                    ask.never()
                            .or(() -> board.asks().prospects().hopeless(ask.queue(), ask.demand()))
                            .orElseGet(
                                    () -> new Waits(board, sketch).obstacles().apply(ask)),
                    null);
        }
    }
}
