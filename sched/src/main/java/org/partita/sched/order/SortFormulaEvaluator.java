package org.partita.sched.order;

import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.formula.Formula;
import org.partita.core.job.Job;
import org.partita.core.policy.SortFormulaVariable;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.PassContext;

/** Evaluates job_sort_formula for the jobs of one pass. */
final class SortFormulaEvaluator {
    private final PassContext context;
    private final Formula formula;
    private final Map<String, SortFormulaVariable> terms = new HashMap<>();

    SortFormulaEvaluator(PassContext context, Formula formula) {
        this.context = context;
        this.formula = formula;
        formula.names().forEach(name -> SortFormulaVariable.named(name).ifPresent(term -> terms.put(name, term)));
    }

    boolean uses(SortFormulaVariable... some) {
        return Stream.of(some).anyMatch(terms::containsValue);
    }

    double evaluate(JobClassQueue classQueue, Job job, Function<Job, FairshareNode> shares) {
        return formula.evaluate(name -> value(name, classQueue, job, shares));
    }

    /** Describes the evaluation, as in "ncpus * 2 = 8, with ncpus = 4". */
    String explain(JobClassQueue classQueue, Job job, Function<Job, FairshareNode> shares) {
        StringJoiner values = new StringJoiner(", ", ", with ", "").setEmptyValue("");
        formula.names()
                .forEach(name ->
                        values.add(name + " = " + SortCriterion.formatNumber(value(name, classQueue, job, shares))));
        return formula.text() + " = " + SortCriterion.formatNumber(evaluate(classQueue, job, shares)) + values;
    }

    private double value(String name, JobClassQueue classQueue, Job job, Function<Job, FairshareNode> shares) {
        SortFormulaVariable term = terms.get(name);
        if (term == null) {
            return Formula.numericValue(
                    context.state().catalog().valueIn(job.request().resources(), name));
        }
        return switch (term) {
            case QUEUE_PRIORITY -> (double) classQueue.requirements().queuePriority();
            case JOB_PRIORITY -> job.spec().priority();
            case ELIGIBLE_TIME -> (double) context.state().eligibleTimeClocks().eligibleSeconds(job, context.now());
            case FAIRSHARE_PERC -> shares.apply(job).target();
            case FAIRSHARE_TREE_USAGE -> shares.apply(job).treeUsage();
            case FAIRSHARE_FACTOR -> shares.apply(job).factor();
        };
    }
}
