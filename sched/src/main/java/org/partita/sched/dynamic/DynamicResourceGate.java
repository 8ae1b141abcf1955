package org.partita.sched.dynamic;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.resource.ResourceDef;
import org.partita.core.rule.StartGate;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;

/** Tracks how much of a dynamic resource one pass may still hand out, and blocks the jobs that need more. */
final class DynamicResourceGate implements StartGate {
    private final ClusterState state;
    private final ResourceDef def;
    private final @Nullable Value free;
    private final @Nullable String fault;
    private long taken;

    /** The uncounted jobs are running ones that the reading may not include. Their requests are subtracted from it. */
    DynamicResourceGate(
            ClusterState state, ResourceDef def, Optional<DynamicResourcePoller.Reading> reading, List<Job> uncounted) {
        this.state = state;
        this.def = def;
        free = reading.map(DynamicResourcePoller.Reading::free).orElse(null);
        fault = reading.isPresent() ? reading.get().fault() : "its program has not answered yet";
        uncounted.forEach(this::countUsage);
    }

    /**
     * Returns what a waiting job requests. A suspended job requests nothing, since its processes still hold what they
     * acquired.
     */
    static Optional<Value> requestedToStart(ClusterState state, Job job, ResourceDef def) {
        return job.isPending() ? requested(state, job, def) : Optional.empty();
    }

    static Optional<Value> requested(ClusterState state, Job job, ResourceDef def) {
        return Optional.ofNullable(EffectiveRequest.of(state, job).resources().get(def.name()));
    }

    @Override
    public Optional<Reason> blockingReason(JobClass jobClass, Job job) {
        return requestedToStart(state, job, def)
                .flatMap(this::shortfall)
                .map(lack -> new Reason.DynamicResourceShort(lack, fault));
    }

    @Override
    public void recordStart(Job job) {
        if (job.isPending()) {
            countUsage(job);
        }
    }

    private Optional<Reason> shortfall(Value asked) {
        if (asked instanceof Quantity amount) {
            Quantity total = amount.withAmount(free instanceof Quantity has ? Math.max(0, has.amount()) : 0);
            return amount.amount() <= Math.max(0, total.amount() - taken)
                    ? Optional.empty()
                    : Optional.of(ResourceMatcher.shortfall(Reason.Level.SERVER, def.name(), amount, total, taken));
        }
        return ResourceMatcher.satisfies(free, asked)
                ? Optional.empty()
                : Optional.of(ResourceMatcher.mismatch(Reason.Level.SERVER, def.name(), free, asked));
    }

    private void countUsage(Job job) {
        if (requested(state, job, def).orElse(null) instanceof Quantity amount) {
            taken += Math.min(Math.max(0, amount.amount()), Long.MAX_VALUE - taken);
        }
    }
}
