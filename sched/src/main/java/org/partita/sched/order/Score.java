package org.partita.sched.order;

import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.fairshare.Share;
import org.partita.core.formula.Formula;
import org.partita.core.job.Job;
import org.partita.core.policy.FormulaTerm;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/** Works out job_sort_formula for the jobs of one pass. */
final class Score {
    private final Board board;
    private final Formula formula;
    private final Map<String, FormulaTerm> terms = new HashMap<>();

    Score(Board board, Formula formula) {
        this.board = board;
        this.formula = formula;
        formula.names().forEach(name -> FormulaTerm.named(name).ifPresent(term -> terms.put(name, term)));
    }

    boolean uses(FormulaTerm... some) {
        return Stream.of(some).anyMatch(terms::containsValue);
    }

    double of(Line line, Job job, Function<Job, Share> shares) {
        return formula.evaluate(name -> value(name, line, job, shares));
    }

    /** As in "ncpus * 2 = 8, with ncpus = 4". */
    String explain(Line line, Job job, Function<Job, Share> shares) {
        StringJoiner values = new StringJoiner(", ", ", with ", "").setEmptyValue("");
        formula.names().forEach(name -> values.add(name + " = " + Criterion.number(value(name, line, job, shares))));
        return formula.text() + " = " + Criterion.number(of(line, job, shares)) + values;
    }

    private double value(String name, Line line, Job job, Function<Job, Share> shares) {
        FormulaTerm term = terms.get(name);
        if (term == null) {
            return Formula.number(board.state().catalog().valueIn(job.request().resources(), name));
        }
        return switch (term) {
            case QUEUE_PRIORITY -> (double) line.ask().queuePriority();
            case JOB_PRIORITY -> job.spec().priority();
            case ELIGIBLE_TIME -> (double) board.state().accruals().eligibleSeconds(job, board.now());
            case FAIRSHARE_PERC -> shares.apply(job).target();
            case FAIRSHARE_TREE_USAGE -> shares.apply(job).treeUsage();
            case FAIRSHARE_FACTOR -> shares.apply(job).factor();
        };
    }
}
