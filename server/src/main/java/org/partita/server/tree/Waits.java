package org.partita.server.tree;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Run;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.SeeFailures;
import org.partita.server.machine.job.Yield;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/**
 * Answers waits. A job is suspended for as long as any wait of its own is open, and has its resources again before one is
 * answered. Waits are not stored: their callers ask again, and a job that stops asking is resumed.
 */
public final class Waits implements Observer {
    /** How long a job stays suspended between one request and the next. */
    static final long LAPSE_SECONDS = 30;

    private final Writer writer;
    private final Map<Long, Set<OpenWait>> byAwaited = new HashMap<>();
    private final Map<Long, Set<OpenWait>> byWaiter = new HashMap<>();
    private final Map<Long, Long> unattendedSince = new HashMap<>();

    /** The jobs of waits that ran out a moment ago, and when. Their callers are about to ask again. */
    private final Map<Long, Long> lastAwaited = new HashMap<>();

    /** The waiters for which a command is under way. */
    private final Set<Long> busy = new HashSet<>();

    public Waits(Writer writer) {
        this.writer = writer;
    }

    /** Takes a wait in, and then finds the jobs that it names, live or finished, so that no end is missed in between. */
    public void begin(OpenWait wait, Function<List<Long>, Future<Map<Long, Job>>> lookUp) {
        List<Long> named = List.copyOf(wait.open);
        if (wait.run != null && new Needs(writer.view(), this).reach(named, wait.run.job())) {
            throw ErrorCode.INVALID_REQUEST.because("a job cannot wait for itself, or for a job that waits for it");
        }
        named.forEach(id -> enter(byAwaited, id, wait));
        Optional.ofNullable(wait.run).ifPresent(run -> enter(byWaiter, run.job(), wait));
        wait.answer().onComplete(answered -> {
            named.forEach(id -> leave(byAwaited, id, wait));
            Optional.ofNullable(wait.run).ifPresent(run -> leave(byWaiter, run.job(), wait));
        });
        lookUp.apply(named)
                .onComplete(
                        found -> {
                            found.values().forEach(wait::heard);
                            wait.informed = true;
                            advance(wait);
                        },
                        wait.answer::tryFail);
    }

    public void expireAfter(long seconds, OpenWait wait, Vertx vertx) {
        long timer = vertx.setTimer(Math.max(1, TimeUnit.SECONDS.toMillis(seconds)), id -> expire(wait));
        wait.answer().onComplete(answered -> vertx.cancelTimer(timer));
    }

    /** Its time is up, and its caller is about to ask again. */
    public void expire(OpenWait wait) {
        if (wait.answer.tryComplete(Optional.empty()) && wait.named != null) {
            wait.named.forEach(id -> lastAwaited.put(id, writer.now()));
        }
    }

    /** The jobs that history has to keep, since a caller that asks again would otherwise not find them. */
    public Set<Long> named() {
        return Stream.concat(byAwaited.keySet().stream(), lastAwaited.keySet().stream())
                .map(JobIds::numberOf)
                .collect(Collectors.toSet());
    }

    /** Its caller has gone, and so a job needs its resources at once. */
    public void abandon(OpenWait wait) {
        if (wait.answer.tryComplete(Optional.empty()) && wait.run != null && !byWaiter.containsKey(wait.run.job())) {
            writer.execute(new Yield(wait.run, false));
        }
    }

    /** Call it once a second. */
    public void tick() {
        ClusterState view = writer.view();
        lastAwaited.values().removeIf(at -> writer.now() - at >= LAPSE_SECONDS);
        Map<Long, Long> before = Map.copyOf(unattendedSince);
        unattendedSince.clear();
        for (Job job : List.copyOf(view.kin().yielding())) {
            if (job.waitPhase() == Run.Wait.WAITING && !byWaiter.containsKey(job.id())) {
                long since = unattendedSince.computeIfAbsent(job.id(), id -> before.getOrDefault(id, writer.now()));
                if (writer.now() - since >= LAPSE_SECONDS) {
                    writer.execute(new Yield(job.runId(), false));
                }
            }
        }
        // A subjob that is deleted before it starts leaves no record.
        for (long id : byAwaited.keySet().stream()
                .filter(id -> JobIds.isSubjob(id) && view.jobOrSubjob(id).isEmpty())
                .toList()) {
            waitsOn(byAwaited, id).stream().filter(wait -> wait.informed).forEach(wait -> {
                wait.skipped(id);
                advance(wait);
            });
        }
    }

    /** A wait ends in the commit that frees its last job's resources, so that no other job is given them first. */
    @Override
    public void decided(Step step) {
        List<OpenWait> concerned = byWaiter.isEmpty()
                ? List.of()
                : step.entries().stream()
                        .flatMap(entry -> entry.change() instanceof Change.PutJob put
                                        && put.job().outcome().isPresent()
                                ? Stream.of(put.job())
                                : Stream.empty())
                        .flatMap(ended -> Stream.concat(
                                waitsOn(byAwaited, ended.id()).stream(),
                                ended.head().stream().boxed().flatMap(head -> waitsOn(byWaiter, head).stream())))
                        .distinct()
                        .toList();
        for (OpenWait wait : concerned) {
            if (wait.run != null
                    && wait.awaited(step.state()).stream()
                            .allMatch(id -> step.state().jobOrSubjob(id).isEmpty())) {
                new Yield(wait.run, false).decide(step);
            }
        }
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : byAwaited.isEmpty() && byWaiter.isEmpty() ? List.<Committed>of() : changes) {
            change.jobAfter().ifPresent(job -> {
                job.outcome().ifPresent(outcome -> {
                    waitsOn(byAwaited, job.id()).forEach(wait -> {
                        wait.heard(job);
                        advance(wait);
                    });
                    job.head().ifPresent(this::advance);
                });
                advance(job.id());
            });
        }
    }

    @Override
    public void reloaded() {
        Stream.of(byAwaited, byWaiter)
                .flatMap(index -> index.values().stream())
                .flatMap(Set::stream)
                .toList()
                .forEach(this::expire);
        unattendedSince.clear();
    }

    /** What a job waits for. Nothing is known of one that is between two requests. */
    Optional<List<Long>> awaitedBy(long job) {
        return Optional.ofNullable(byWaiter.get(job))
                .map(waits -> waits.stream()
                        .flatMap(wait -> wait.awaited(writer.view()).stream())
                        .toList());
    }

    private void advance(OpenWait wait) {
        if (wait.run != null) {
            advance(wait.run.job());
        } else if (isOver(wait)) {
            wait.answer.tryComplete(Optional.of(wait.failed));
        }
    }

    private void advance(long waiter) {
        if (!byWaiter.containsKey(waiter) || busy.contains(waiter)) {
            return;
        }
        Job job = writer.view().job(waiter).orElse(null);
        waitsOn(byWaiter, waiter).stream()
                .filter(wait -> job == null || !job.isRunning(requireNonNull(wait.run)))
                .forEach(wait ->
                        wait.answer.tryFail(ErrorCode.BAD_STATE.because("this job is being ended or requeued")));
        List<OpenWait> waits =
                waitsOn(byWaiter, waiter).stream().filter(wait -> wait.informed).toList();
        if (job == null || waits.isEmpty()) {
            return;
        }
        Optional<OpenWait> over = waits.stream().filter(this::isOver).findFirst();
        if (over.isEmpty() != (job.waitPhase() == Run.Wait.WAITING)) {
            run(waiter, () -> writer.execute(new Yield(job.runId(), over.isEmpty())));
        } else if (over.isPresent() && !job.isSuspended()) {
            run(waiter, () -> report(job, over.get()));
        }
    }

    private Future<?> report(Job job, OpenWait wait) {
        Future<List<Long>> children = job.members().failures().isEmpty()
                ? Future.succeededFuture(List.of())
                : writer.execute(
                        new SeeFailures(job.runId(), wait.named == null ? null : wait.failedChildren, wait.key));
        return children.onSuccess(failed -> {
            if (wait.named == null) {
                wait.failed.addAll(failed);
            }
            wait.answer.tryComplete(Optional.of(wait.failed));
        });
    }

    private void run(long waiter, Supplier<Future<?>> command) {
        busy.add(waiter);
        command.get().onComplete(result -> {
            busy.remove(waiter);
            if (result.failed()) {
                waitsOn(byWaiter, waiter).forEach(wait -> wait.answer.tryFail(result.cause()));
            }
            advance(waiter);
        });
    }

    private boolean isOver(OpenWait wait) {
        return wait.informed && wait.awaited(writer.view()).isEmpty();
    }

    private static List<OpenWait> waitsOn(Map<Long, Set<OpenWait>> index, long job) {
        return List.copyOf(index.getOrDefault(job, Set.of()));
    }

    private static void enter(Map<Long, Set<OpenWait>> index, long job, OpenWait wait) {
        index.computeIfAbsent(job, id -> new LinkedHashSet<>()).add(wait);
    }

    private static void leave(Map<Long, Set<OpenWait>> index, long job, OpenWait wait) {
        index.computeIfPresent(job, (id, waits) -> waits.remove(wait) && waits.isEmpty() ? null : waits);
    }
}
