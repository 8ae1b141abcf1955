package org.partita.sched.dynamic;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Offers;
import org.partita.core.fit.Reason;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.Job;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;
import org.partita.sched.plan.Gate;
import org.partita.sched.view.Line;

/** What one pass may still hand out of a dynamic resource. */
final class Supply implements Gate {
    private final ClusterState state;
    private final ResourceDef def;
    private final @Nullable Value free;
    private final @Nullable String fault;
    private long taken;

    /** Takes the running jobs that the reading may not include. */
    Supply(ClusterState state, ResourceDef def, Optional<Meter.Reading> reading, List<Job> uncounted) {
        this.state = state;
        this.def = def;
        free = reading.map(Meter.Reading::free).orElse(null);
        fault = reading.isPresent() ? reading.get().fault() : "its program has not answered yet";
        uncounted.forEach(this::take);
    }

    /** A suspended job asks for nothing, since its processes still hold what they took. */
    static Optional<Value> asked(ClusterState state, Line line, ResourceDef def) {
        return line.first().isPending() ? asked(state, line.first(), def) : Optional.empty();
    }

    static Optional<Value> asked(ClusterState state, Job job, ResourceDef def) {
        return Optional.ofNullable(Scheduled.request(state, job).resources().get(def.name()));
    }

    @Override
    public Optional<Reason> bars(Line line) {
        return asked(state, line, def).flatMap(this::lack).map(lack -> new Reason.Reported(lack, fault));
    }

    @Override
    public void started(Job job) {
        if (job.isPending()) {
            take(job);
        }
    }

    private Optional<Reason> lack(Value asked) {
        if (asked instanceof Quantity amount) {
            Quantity total = amount.withAmount(free instanceof Quantity has ? Math.max(0, has.amount()) : 0);
            return amount.amount() <= Math.max(0, total.amount() - taken)
                    ? Optional.empty()
                    : Optional.of(Offers.shortfall(Reason.Level.SERVER, def.name(), amount, total, taken));
        }
        return Offers.meets(free, asked)
                ? Optional.empty()
                : Optional.of(Offers.mismatch(Reason.Level.SERVER, def.name(), free, asked));
    }

    private void take(Job job) {
        if (asked(state, job, def).orElse(null) instanceof Quantity amount) {
            taken += Math.min(Math.max(0, amount.amount()), Long.MAX_VALUE - taken);
        }
    }
}
