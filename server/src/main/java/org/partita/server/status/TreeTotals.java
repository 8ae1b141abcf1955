package org.partita.server.status;

import java.util.LinkedHashMap;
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
    /** The function gives what a job has used itself. */
    static TreeTotals of(ClusterState view, Job top, Function<Job, Usage> usage) {
        return view.subtree(top)
                .map(job -> new TreeTotals(
                        1 + job.members().finished(),
                        job.members().finished() + (job.outcome().isPresent() ? 1 : 0),
                        usage.apply(job).plus(job.members().used())))
                .reduce((a, b) -> new TreeTotals(a.jobs + b.jobs, a.finished + b.finished, a.used.plus(b.used)))
                .orElseThrow();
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
