package org.partita.mom.hook;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.error.Limit;
import org.partita.core.process.Threads;
import org.partita.mom.run.Timers;

/** Runs each exechost_periodic hook as soon as it arrives or changes, and then freq seconds after each of its runs. */
public final class PeriodicHooks {
    private final NodeHooks hooks;
    private final Timers timers;
    private final Executor loop;
    // One that hangs must not hold up another.
    private final Executor threads = Threads.atMost(Limit.HOOKS.most(), "exechost_periodic");
    private final Map<String, Series> series = new HashMap<>();
    private final Set<String> running = new HashSet<>();

    /** The runs of one version of a hook. A hook that is changed, and changed back, has a new one. */
    private record Series(Hook hook, Object identity) {}

    public PeriodicHooks(NodeHooks hooks, Timers timers, Executor loop) {
        this.hooks = hooks;
        this.timers = timers;
        this.loop = loop;
    }

    /** Call it whenever the hooks may have changed. */
    public void update() {
        List<Hook> present = hooks.at(HookEvent.EXECHOST_PERIODIC);
        series.values().removeIf(each -> !present.contains(each.hook()));
        for (Hook hook : present) {
            Series fresh = new Series(hook, new Object());
            if (series.putIfAbsent(hook.name(), fresh) == null) {
                run(fresh);
            }
        }
    }

    private void run(Series due) {
        Hook hook = due.hook();
        if (due.equals(series.get(hook.name())) && running.add(hook.name())) {
            threads.execute(() -> {
                try {
                    hooks.run(hook, HookEvent.EXECHOST_PERIODIC, null, Map.of());
                } finally {
                    loop.execute(() -> ran(due));
                }
            });
        }
    }

    private void ran(Series done) {
        running.remove(done.hook().name());
        Series present = series.get(done.hook().name());
        if (done.equals(present)) {
            timers.after(Duration.ofSeconds(done.hook().settings().get(Hook.FREQ)), () -> run(done));
        } else if (present != null) {
            run(present);
        }
    }
}
