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
import org.partita.core.error.InputLimit;
import org.partita.core.process.DaemonThreadPools;
import org.partita.core.timer.Timers;

/** Runs each exechost_periodic hook as soon as it arrives or changes, and then freq seconds after each of its runs. */
public final class PeriodicHooks {
    private final NodeHooks hooks;
    private final Timers timers;
    private final Executor loop;
    // There is a thread for each hook, so that one that hangs does not block another.
    private final Executor threads = DaemonThreadPools.create(InputLimit.HOOKS.max(), "exechost_periodic");
    private final Map<String, HookSchedule> schedules = new HashMap<>();
    private final Set<String> running = new HashSet<>();

    /**
     * The repeating schedule of one version of a hook. A hook that is changed and then changed back gets a new
     * schedule.
     */
    private record HookSchedule(Hook hook, Object identity) {}

    public PeriodicHooks(NodeHooks hooks, Timers timers, Executor loop) {
        this.hooks = hooks;
        this.timers = timers;
        this.loop = loop;
    }

    /** Call it whenever the hooks may have changed. */
    public void update() {
        List<Hook> present = hooks.forEvent(HookEvent.EXECHOST_PERIODIC);
        schedules.values().removeIf(each -> !present.contains(each.hook()));
        for (Hook hook : present) {
            HookSchedule fresh = new HookSchedule(hook, new Object());
            if (schedules.putIfAbsent(hook.name(), fresh) == null) {
                run(fresh);
            }
        }
    }

    private void run(HookSchedule due) {
        Hook hook = due.hook();
        if (due.equals(schedules.get(hook.name())) && running.add(hook.name())) {
            threads.execute(() -> {
                try {
                    hooks.run(hook, HookEvent.EXECHOST_PERIODIC, null, Map.of());
                } finally {
                    loop.execute(() -> onRunFinished(due));
                }
            });
        }
    }

    private void onRunFinished(HookSchedule done) {
        running.remove(done.hook().name());
        HookSchedule present = schedules.get(done.hook().name());
        if (done.equals(present)) {
            timers.schedule(Duration.ofSeconds(done.hook().settings().get(Hook.FREQ)), () -> run(done));
        } else if (present != null) {
            run(present);
        }
    }
}
