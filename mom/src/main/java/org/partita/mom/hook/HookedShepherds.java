package org.partita.mom.hook;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.process.DaemonThreadPools;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.UsageSample;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.RunNotice;
import org.partita.mom.launch.NodeContext;
import org.partita.mom.run.CannotStartException;
import org.partita.mom.run.Shepherds;

/**
 * Runs the site's hooks, prologue and epilogue around each run. A run reaches its shepherd only after the begin hooks
 * and the prologue have accepted it, and has a result only after the epilogue and the end hooks have run. The former
 * run at most once; the latter run again if the mom dies during them. A run for which none is configured when it
 * arrives goes straight to its shepherd.
 */
public final class HookedShepherds implements Shepherds {
    private static final int MAX_HOOK_THREADS = 32;

    private final NodeContext nodeContext;
    private final Shepherds shepherds;
    private final NodeHooks hooks;
    private final Timers timers;
    private final Executor loop;
    private final Executor threads = DaemonThreadPools.create(MAX_HOOK_THREADS, "execjob");
    private final RecordStore<HookRunState> store;
    private final Map<RunId, HookRunState> hookStates = new LinkedHashMap<>();
    private final Map<RunId, PendingRun> pendingRuns = new HashMap<>();
    private Consumer<RunId> onShepherdExit = run -> {};

    /** A run that has not reached its shepherd yet, with the orders that have been buffered for it. */
    private static final class PendingRun {
        final LaunchSpec launchSpec;
        boolean stopped;
        RunMode runMode = RunMode.RUNNING;
        final Map<Class<?>, RunNotice> notices = new LinkedHashMap<>();

        PendingRun(LaunchSpec launchSpec) {
            this.launchSpec = launchSpec;
        }
    }

    public HookedShepherds(
            NodeContext nodeContext, Shepherds shepherds, NodeHooks hooks, Timers timers, Executor loop) {
        this.nodeContext = nodeContext;
        this.shepherds = shepherds;
        this.hooks = hooks;
        this.timers = timers;
        this.loop = loop;
        store = new RecordStore<>(NodeHooks.directory(nodeContext).resolve("runs"), HookRunState.class);
    }

    /**
     * Takes the listener that is called once for each {@link #supervise}, and returns the listener that the underlying
     * shepherds must call instead.
     */
    public Consumer<RunId> wrapExitListener(Consumer<RunId> listener) {
        onShepherdExit = listener;
        return this::shepherdExited;
    }

    @Override
    public List<RunId> recordedRuns() {
        Set<RunId> recorded = new LinkedHashSet<>(shepherds.recordedRuns());
        for (HookRunState state : store.load().values()) {
            boolean interrupted = recorded.add(state.run()) && state.end() == null;
            hookStates.put(
                    state.run(),
                    interrupted
                            ? endedBeforeStart(
                                    state, EndCause.DECLINED, "its mom was restarted during the prologue or a hook")
                            : state);
        }
        return List.copyOf(recorded);
    }

    @Override
    public void record(LaunchSpec launchSpec) {
        if (ExecJobHooks.current(nodeContext, hooks, !launchSpec.isSister()).isEmpty()) {
            shepherds.record(launchSpec);
            return;
        }
        HookRunState state = HookRunState.of(launchSpec);
        if (!store.put(recordName(launchSpec.run()), state)) {
            throw new CannotStartException("cannot write to the node's spool");
        }
        hookStates.put(launchSpec.run(), state);
        pendingRuns.put(launchSpec.run(), new PendingRun(launchSpec));
    }

    @Override
    public void supervise(RunId run) {
        HookRunState state = hookStates.get(run);
        PendingRun pendingRun = pendingRuns.get(run);
        if (state != null && pendingRun != null) {
            ExecJobHooks jobHooks = ExecJobHooks.current(nodeContext, hooks, state.primary());
            runOffLoop(() -> jobHooks.runBeforeJob(state), decision -> onBeginHooksDone(state, pendingRun, decision));
        } else if (state == null || state.end() == null) {
            shepherds.supervise(run);
        } else if (state.over()) {
            loop.execute(() -> onShepherdExit.accept(run));
        } else {
            runEndHooks(state);
        }
    }

    @Override
    public void stop(RunId run, boolean requeue) {
        bufferOrForward(run, pendingRun -> pendingRun.stopped = true, () -> shepherds.stop(run, requeue));
    }

    @Override
    public void setRunMode(RunId run, RunMode runMode) {
        bufferOrForward(run, pendingRun -> pendingRun.runMode = runMode, () -> shepherds.setRunMode(run, runMode));
    }

    /** Until the hooks have accepted a run, only the last notice of each kind is kept for it. */
    @Override
    public void passNotice(RunId run, RunNotice notice) {
        bufferOrForward(
                run,
                pendingRun -> pendingRun.notices.put(notice.getClass(), notice),
                () -> shepherds.passNotice(run, notice));
    }

    @Override
    public void abandon(RunId run) {
        bufferOrForward(run, pendingRun -> pendingRun.stopped = true, () -> shepherds.abandon(run));
    }

    @Override
    public boolean isAbandoned(RunId run) {
        return shepherds.isAbandoned(run);
    }

    @Override
    public Optional<UsageSample> sample(RunId run) {
        return shepherds.sample(run);
    }

    @Override
    public Optional<Ended> result(RunId run) {
        HookRunState state = hookStates.get(run);
        return state == null ? shepherds.result(run) : Optional.ofNullable(state.over() ? state.end() : null);
    }

    @Override
    public void remove(RunId run) {
        shepherds.remove(run);
        if (hookStates.remove(run) != null) {
            store.remove(recordName(run));
        }
    }

    /** Orders for a run that has ended are ignored. The server resends any that are lost in a restart. */
    private void bufferOrForward(RunId run, Consumer<PendingRun> buffer, Runnable toShepherd) {
        PendingRun pendingRun = pendingRuns.get(run);
        HookRunState state = hookStates.get(run);
        if (pendingRun != null) {
            buffer.accept(pendingRun);
        } else if (state == null || state.end() == null) {
            toShepherd.run();
        }
    }

    private void onBeginHooksDone(HookRunState state, PendingRun pendingRun, ExecJobHooks.StartDecision decision) {
        pendingRuns.remove(state.run());
        if (pendingRun.stopped) {
            runEndHooks(endedBeforeStart(state, EndCause.STOPPED, null));
        } else if (decision instanceof ExecJobHooks.Rejected rejected) {
            runEndHooks(endedBeforeStart(state, rejected.cause(), rejected.detail()));
        } else if (decision instanceof ExecJobHooks.Accepted accepted) {
            try {
                shepherds.record(pendingRun.launchSpec.withVariables(accepted.variables()));
                shepherds.setRunMode(state.run(), pendingRun.runMode);
                pendingRun.notices.values().forEach(notice -> shepherds.passNotice(state.run(), notice));
                shepherds.supervise(state.run());
            } catch (CannotStartException e) {
                runEndHooks(endedBeforeStart(state, e.endCause(), e.getMessage()));
            }
        }
    }

    private void shepherdExited(RunId run) {
        HookRunState state = hookStates.get(run);
        Ended end = state == null ? null : shepherds.result(run).orElse(null);
        if (state == null || end == null) {
            onShepherdExit.accept(run);
        } else {
            runEndHooks(state.withEnd(
                    end, shepherds.sample(run).map(UsageSample::sessionId).orElse(0L)));
        }
    }

    private void runEndHooks(HookRunState ended) {
        save(ended);
        ExecJobHooks jobHooks = ExecJobHooks.current(nodeContext, hooks, ended.primary());
        runOffLoop(
                () -> {
                    jobHooks.runAfterJob(ended);
                    return ended.withHooksFinished();
                },
                finished -> {
                    save(finished);
                    onShepherdExit.accept(finished.run());
                });
    }

    private HookRunState endedBeforeStart(HookRunState state, EndCause cause, @Nullable String detail) {
        int status = cause == EndCause.STOPPED ? ExitStatus.TERMINATED : ExitStatus.NOT_STARTED;
        return state.withEnd(
                new Ended(state.run(), cause, status, ResourceUsage.NONE, timers.epochSeconds(), detail), 0);
    }

    private void save(HookRunState state) {
        hookStates.put(state.run(), state);
        store.put(recordName(state.run()), state);
    }

    /** An unexpected failure is rethrown on the event loop, like any other failure of the mom. */
    private <T> void runOffLoop(Supplier<T> work, Consumer<T> then) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, threads);
        var unused = result.whenComplete((value, failure) -> loop.execute(() -> then.accept(result.join())));
    }

    private static String recordName(RunId run) {
        return run.job() + "." + run.attempt();
    }
}
