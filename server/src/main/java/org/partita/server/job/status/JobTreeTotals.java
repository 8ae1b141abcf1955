package org.partita.server.job.status;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.partita.core.job.Job;
import org.partita.core.job.ResourceUsage;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** What a job and all its descendants have used. */
record JobTreeTotals(long jobs, long finished, ResourceUsage used) {
    /**
     * @param usage returns what a job has used itself
     * @param known a cache that also receives the totals of every descendant, so that a listing walks a deep tree only
     *     once
     */
    static JobTreeTotals of(
            ClusterState view, Job top, Function<Job, ResourceUsage> usage, Map<Long, JobTreeTotals> known) {
        List<Job> unknown = new ArrayList<>(known.containsKey(top.id()) ? List.of() : List.of(top));
        for (int i = 0; i < unknown.size(); i++) {
            view.childIndex().childrenOf(unknown.get(i).id()).stream()
                    .filter(id -> !known.containsKey(id))
                    .forEach(id -> unknown.add(view.job(id).orElseThrow()));
        }
        Collections.reverse(unknown);
        for (Job job : unknown) {
            JobTreeTotals own = new JobTreeTotals(
                    1 + job.members().finished(),
                    job.members().finished() + (job.outcome().isPresent() ? 1 : 0),
                    usage.apply(job).plus(job.members().used()));
            known.put(
                    job.id(),
                    view.childIndex().childrenOf(job.id()).stream()
                            .map(id -> requireNonNull(known.get(id)))
                            .reduce(own, JobTreeTotals::plus));
        }
        return requireNonNull(known.get(top.id()));
    }

    private JobTreeTotals plus(JobTreeTotals other) {
        return new JobTreeTotals(jobs + other.jobs, finished + other.finished, used.plus(other.used));
    }

    Resources resources() {
        Map<String, Value> values = new LinkedHashMap<>();
        values.put(BuiltInResources.CPUT, new DurationValue(used.cpuMillis() / 1000));
        values.put("finished", new IntegerValue(finished));
        values.put("jobs", new IntegerValue(jobs));
        values.put(BuiltInResources.WALLTIME, new DurationValue(used.wallSeconds()));
        return new Resources(values);
    }
}
