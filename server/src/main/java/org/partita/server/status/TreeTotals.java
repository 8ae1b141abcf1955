package org.partita.server.status;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.partita.core.job.Job;
import org.partita.core.job.Usage;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;
import org.partita.core.value.Value;

/** What a job and all its descendants have used. */
record TreeTotals(long jobs, long finished, Usage used) {
    /**
     * @param usage gives what a job has used itself
     * @param known takes the totals of each job beneath too, so that a listing of a deep tree walks it once
     */
    static TreeTotals of(ClusterState view, Job top, Function<Job, Usage> usage, Map<Long, TreeTotals> known) {
        List<Job> unknown = new ArrayList<>(known.containsKey(top.id()) ? List.of() : List.of(top));
        for (int i = 0; i < unknown.size(); i++) {
            view.kin().membersOf(unknown.get(i).id()).stream()
                    .filter(id -> !known.containsKey(id))
                    .forEach(id -> unknown.add(view.job(id).orElseThrow()));
        }
        Collections.reverse(unknown);
        for (Job job : unknown) {
            TreeTotals own = new TreeTotals(
                    1 + job.members().finished(),
                    job.members().finished() + (job.outcome().isPresent() ? 1 : 0),
                    usage.apply(job).plus(job.members().used()));
            known.put(
                    job.id(),
                    view.kin().membersOf(job.id()).stream()
                            .map(id -> requireNonNull(known.get(id)))
                            .reduce(own, TreeTotals::plus));
        }
        return requireNonNull(known.get(top.id()));
    }

    private TreeTotals plus(TreeTotals other) {
        return new TreeTotals(jobs + other.jobs, finished + other.finished, used.plus(other.used));
    }

    Resources resources() {
        Map<String, Value> values = new LinkedHashMap<>();
        values.put(BuiltIn.CPUT, new Span(used.cpuMillis() / 1000));
        values.put("finished", new Count(finished));
        values.put("jobs", new Count(jobs));
        values.put(BuiltIn.WALLTIME, new Span(used.wallSeconds()));
        return new Resources(values);
    }
}
