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
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.process.Threads;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Sample;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Notice;
import org.partita.core.wire.Pace;
import org.partita.mom.launch.Site;
import org.partita.mom.run.CannotStart;
import org.partita.mom.run.Shepherds;
import org.partita.mom.run.Timers;

/**
 * Puts the site's programs around each run. A run reaches its shepherd only once those before it have agreed, and has a
 * result only once those after it have run. The first run at most once; the others run again if the mom dies under them.
 * A run that finds no such programs on its arrival passes straight through.
 */
public final class HookedShepherds implements Shepherds {
    private static final int MOST_RUNNING = 32;

    private final Site site;
    private final Shepherds shepherds;
    private final NodeHooks hooks;
    private final Timers timers;
    private final Executor loop;
    private final Executor threads = Threads.atMost(MOST_RUNNING, "execjob");
    private final Shelf<Visit> shelf;
    private final Map<RunId, Visit> visits = new LinkedHashMap<>();
    private final Map<RunId, Arrival> arrivals = new HashMap<>();
    private Consumer<RunId> onLeft = run -> {};

    /** A run that has yet to reach its shepherd, and the orders that have come for it. */
    private static final class Arrival {
        final Launch launch;
        boolean stopped;
        Pace pace = Pace.RUNNING;
        final Map<Class<?>, Notice> notices = new LinkedHashMap<>();

        Arrival(Launch launch) {
            this.launch = launch;
        }
    }

    public HookedShepherds(Site site, Shepherds shepherds, NodeHooks hooks, Timers timers, Executor loop) {
        this.site = site;
        this.shepherds = shepherds;
        this.hooks = hooks;
        this.timers = timers;
        this.loop = loop;
        shelf = new Shelf<>(NodeHooks.directory(site).resolve("runs"), Visit.class);
    }

    /** Takes what answers each {@link #tend}, and gives what the shepherds are to call instead. */
    public Consumer<RunId> before(Consumer<RunId> listener) {
        onLeft = listener;
        return this::shepherdLeft;
    }

    @Override
    public List<RunId> recorded() {
        Set<RunId> recorded = new LinkedHashSet<>(shepherds.recorded());
        for (Visit visit : shelf.load().values()) {
            boolean cutShort = recorded.add(visit.run()) && visit.end() == null;
            visits.put(
                    visit.run(),
                    cutShort
                            ? unstarted(visit, Cause.DECLINED, "its mom was restarted during the prologue or a hook")
                            : visit);
        }
        return List.copyOf(recorded);
    }

    @Override
    public void record(Launch launch) {
        if (JobPrograms.on(site, hooks, !launch.isSister()).isEmpty()) {
            shepherds.record(launch);
            return;
        }
        Visit visit = Visit.of(launch);
        if (!shelf.put(name(launch.run()), visit)) {
            throw new CannotStart("cannot write to the node's spool");
        }
        visits.put(launch.run(), visit);
        arrivals.put(launch.run(), new Arrival(launch));
    }

    @Override
    public void tend(RunId run) {
        Visit visit = visits.get(run);
        Arrival arrival = arrivals.get(run);
        if (visit != null && arrival != null) {
            JobPrograms programs = JobPrograms.on(site, hooks, visit.primary());
            offLoop(() -> programs.begin(visit), verdict -> begun(visit, arrival, verdict));
        } else if (visit == null || visit.end() == null) {
            shepherds.tend(run);
        } else if (visit.over()) {
            loop.execute(() -> onLeft.accept(run));
        } else {
            end(visit);
        }
    }

    @Override
    public void stop(RunId run, boolean requeue) {
        order(run, arrival -> arrival.stopped = true, () -> shepherds.stop(run, requeue));
    }

    @Override
    public void pause(RunId run, Pace pace) {
        order(run, arrival -> arrival.pace = pace, () -> shepherds.pause(run, pace));
    }

    /** Until its hooks have passed a run, only the last notice of each kind is kept for it. */
    @Override
    public void pass(RunId run, Notice notice) {
        order(run, arrival -> arrival.notices.put(notice.getClass(), notice), () -> shepherds.pass(run, notice));
    }

    @Override
    public void abandon(RunId run) {
        order(run, arrival -> arrival.stopped = true, () -> shepherds.abandon(run));
    }

    @Override
    public boolean isAbandoned(RunId run) {
        return shepherds.isAbandoned(run);
    }

    @Override
    public Optional<Sample> sample(RunId run) {
        return shepherds.sample(run);
    }

    @Override
    public Optional<Ended> result(RunId run) {
        Visit visit = visits.get(run);
        return visit == null ? shepherds.result(run) : Optional.ofNullable(visit.over() ? visit.end() : null);
    }

    @Override
    public void remove(RunId run) {
        shepherds.remove(run);
        if (visits.remove(run) != null) {
            shelf.remove(name(run));
        }
    }

    /** A run that has ended takes no orders. The server repeats those that a restart loses. */
    private void order(RunId run, Consumer<Arrival> early, Runnable toShepherd) {
        Arrival arrival = arrivals.get(run);
        Visit visit = visits.get(run);
        if (arrival != null) {
            early.accept(arrival);
        } else if (visit == null || visit.end() == null) {
            toShepherd.run();
        }
    }

    private void begun(Visit visit, Arrival arrival, JobPrograms.Verdict verdict) {
        arrivals.remove(visit.run());
        if (arrival.stopped) {
            end(unstarted(visit, Cause.STOPPED, null));
        } else if (verdict instanceof JobPrograms.Halt halt) {
            end(unstarted(visit, halt.cause(), halt.detail()));
        } else if (verdict instanceof JobPrograms.Go go) {
            try {
                shepherds.record(arrival.launch.with(go.variables()));
                shepherds.pause(visit.run(), arrival.pace);
                arrival.notices.values().forEach(notice -> shepherds.pass(visit.run(), notice));
                shepherds.tend(visit.run());
            } catch (CannotStart e) {
                end(unstarted(visit, e.kind(), e.getMessage()));
            }
        }
    }

    private void shepherdLeft(RunId run) {
        Visit visit = visits.get(run);
        Ended end = visit == null ? null : shepherds.result(run).orElse(null);
        if (visit == null || end == null) {
            onLeft.accept(run);
        } else {
            end(visit.ended(end, shepherds.sample(run).map(Sample::sessionId).orElse(0L)));
        }
    }

    private void end(Visit ended) {
        keep(ended);
        JobPrograms programs = JobPrograms.on(site, hooks, ended.primary());
        offLoop(
                () -> {
                    programs.end(ended);
                    return ended.finished();
                },
                finished -> {
                    keep(finished);
                    onLeft.accept(finished.run());
                });
    }

    private Visit unstarted(Visit visit, Cause cause, @Nullable String detail) {
        int status = cause == Cause.STOPPED ? ExitStatus.TERMINATED : ExitStatus.NOT_STARTED;
        return visit.ended(new Ended(visit.run(), cause, status, Usage.NONE, timers.epochSeconds(), detail), 0);
    }

    private void keep(Visit visit) {
        visits.put(visit.run(), visit);
        shelf.put(name(visit.run()), visit);
    }

    /** An unforeseen failure is thrown on the loop, like any other of the mom's. */
    private <T> void offLoop(Supplier<T> work, Consumer<T> then) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, threads);
        var unused = result.whenComplete((value, failure) -> loop.execute(() -> then.accept(result.join())));
    }

    private static String name(RunId run) {
        return run.job() + "." + run.attempt();
    }
}
