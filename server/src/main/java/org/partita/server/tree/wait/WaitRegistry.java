package org.partita.server.tree.wait;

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
import org.partita.server.job.command.SetJobWaiting;
import org.partita.server.state.Transaction;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.partita.server.tree.command.AcknowledgeChildFailures;

/**
 * Tracks and answers the long-poll requests that wait for jobs to finish. A job is suspended while any of its own waits
 * is open, and has its resources back before a wait is answered. Waits are not stored: their callers retry, and a job
 * that stops asking is resumed.
 */
public final class WaitRegistry implements WriterObserver {
    /** How long a job stays suspended between one wait request and the next. */
    static final long RENEWAL_TIMEOUT_SECONDS = 30;

    private final Writer writer;
    private final Map<Long, Set<PendingWait>> byAwaited = new HashMap<>();
    private final Map<Long, Set<PendingWait>> byWaiter = new HashMap<>();
    private final Map<Long, Long> withoutRequestSince = new HashMap<>();

    /**
     * The jobs named by waits that have just timed out, with the time of the timeout. Their callers are about to retry.
     */
    private final Map<Long, Long> recentlyAwaited = new HashMap<>();

    private final Set<Long> waitersWithCommandInFlight = new HashSet<>();

    public WaitRegistry(Writer writer) {
        this.writer = writer;
    }

    /**
     * Registers a wait, and only then looks up the jobs that it names, live or finished, so that no job's end is missed
     * in between.
     */
    public void register(PendingWait wait, Function<List<Long>, Future<Map<Long, Job>>> lookUp) {
        List<Long> named = List.copyOf(wait.unfinished);
        if (wait.run != null && new WaitForGraph(writer.view(), this).canReach(named, wait.run.job())) {
            throw ErrorCode.INVALID_REQUEST.because("a job cannot wait for itself, or for a job that waits for it");
        }
        named.forEach(id -> addToIndex(byAwaited, id, wait));
        Optional.ofNullable(wait.run).ifPresent(run -> addToIndex(byWaiter, run.job(), wait));
        wait.answer().onComplete(answered -> {
            named.forEach(id -> removeFromIndex(byAwaited, id, wait));
            Optional.ofNullable(wait.run).ifPresent(run -> removeFromIndex(byWaiter, run.job(), wait));
        });
        lookUp.apply(named)
                .onComplete(
                        found -> {
                            found.values().forEach(wait::recordIfFinished);
                            wait.isLookupDone = true;
                            advance(wait);
                        },
                        wait.answer::tryFail);
    }

    public void expireAfter(long seconds, PendingWait wait, Vertx vertx) {
        long timer = vertx.setTimer(Math.max(1, TimeUnit.SECONDS.toMillis(seconds)), id -> expire(wait));
        wait.answer().onComplete(answered -> vertx.cancelTimer(timer));
    }

    /** Ends a wait that has timed out. Its caller is about to retry. */
    public void expire(PendingWait wait) {
        if (wait.answer.tryComplete(Optional.empty()) && wait.named != null) {
            wait.named.forEach(id -> recentlyAwaited.put(id, writer.now()));
        }
    }

    /** Returns the jobs that history must keep, because a caller that retries would otherwise not find them. */
    public Set<Long> jobsToKeepInHistory() {
        return Stream.concat(byAwaited.keySet().stream(), recentlyAwaited.keySet().stream())
                .map(JobIds::numberOf)
                .collect(Collectors.toSet());
    }

    /** Ends a wait whose caller has disconnected. A job with no other open wait asks for its resources back at once. */
    public void abandon(PendingWait wait) {
        if (wait.answer.tryComplete(Optional.empty()) && wait.run != null && !byWaiter.containsKey(wait.run.job())) {
            writer.execute(new SetJobWaiting(wait.run, false));
        }
    }

    /** Call this once a second. */
    public void tick() {
        ClusterState view = writer.view();
        recentlyAwaited.values().removeIf(at -> writer.now() - at >= RENEWAL_TIMEOUT_SECONDS);
        Map<Long, Long> before = Map.copyOf(withoutRequestSince);
        withoutRequestSince.clear();
        for (Job job : List.copyOf(view.childIndex().waitingJobs())) {
            if (job.waitPhase() == Run.WaitPhase.WAITING && !byWaiter.containsKey(job.id())) {
                long since = withoutRequestSince.computeIfAbsent(job.id(), id -> before.getOrDefault(id, writer.now()));
                if (writer.now() - since >= RENEWAL_TIMEOUT_SECONDS) {
                    writer.execute(new SetJobWaiting(job.runId(), false));
                }
            }
        }
        // A subjob that is deleted before it starts leaves no record, so it has to be found by polling.
        for (long id : byAwaited.keySet().stream()
                .filter(id -> JobIds.isSubjob(id) && view.jobOrSubjob(id).isEmpty())
                .toList()) {
            waitsOn(byAwaited, id).stream().filter(wait -> wait.isLookupDone).forEach(wait -> {
                wait.recordDeletedSubjob(id);
                advance(wait);
            });
        }
    }

    /** A wait ends in the same commit that frees its last job's resources, so that no other job is given them first. */
    @Override
    public void onDecided(Transaction transaction) {
        List<PendingWait> concerned = byWaiter.isEmpty()
                ? List.of()
                : transaction.entries().stream()
                        .flatMap(entry -> entry.change() instanceof Change.PutJob put
                                        && put.job().outcome().isPresent()
                                ? Stream.of(put.job())
                                : Stream.empty())
                        .flatMap(ended -> Stream.concat(
                                waitsOn(byAwaited, ended.id()).stream(),
                                ended.parentOrArrayId().stream()
                                        .boxed()
                                        .flatMap(head -> waitsOn(byWaiter, head).stream())))
                        .distinct()
                        .toList();
        for (PendingWait wait : concerned) {
            if (wait.run != null
                    && wait.awaited(transaction.state()).stream()
                            .allMatch(id -> transaction.state().jobOrSubjob(id).isEmpty())) {
                new SetJobWaiting(wait.run, false).decide(transaction);
            }
        }
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange change :
                byAwaited.isEmpty() && byWaiter.isEmpty() ? List.<CommittedChange>of() : changes) {
            change.jobAfter().ifPresent(job -> {
                job.outcome().ifPresent(outcome -> {
                    waitsOn(byAwaited, job.id()).forEach(wait -> {
                        wait.recordIfFinished(job);
                        advance(wait);
                    });
                    job.parentOrArrayId().ifPresent(this::advance);
                });
                advance(job.id());
            });
        }
    }

    @Override
    public void onReloaded() {
        Stream.of(byAwaited, byWaiter)
                .flatMap(index -> index.values().stream())
                .flatMap(Set::stream)
                .toList()
                .forEach(this::expire);
        withoutRequestSince.clear();
    }

    /** Returns the jobs that a job waits for, or empty if it is between two requests. */
    Optional<List<Long>> awaitedBy(long job) {
        return Optional.ofNullable(byWaiter.get(job))
                .map(waits -> waits.stream()
                        .flatMap(wait -> wait.awaited(writer.view()).stream())
                        .toList());
    }

    private void advance(PendingWait wait) {
        if (wait.run != null) {
            advance(wait.run.job());
        } else if (isOver(wait)) {
            wait.answer.tryComplete(Optional.of(wait.failed));
        }
    }

    private void advance(long waiter) {
        if (!byWaiter.containsKey(waiter) || waitersWithCommandInFlight.contains(waiter)) {
            return;
        }
        Job job = writer.view().job(waiter).orElse(null);
        waitsOn(byWaiter, waiter).stream()
                .filter(wait -> job == null || !job.isRunning(requireNonNull(wait.run)))
                .forEach(wait ->
                        wait.answer.tryFail(ErrorCode.BAD_STATE.because("this job is being ended or requeued")));
        List<PendingWait> waits = waitsOn(byWaiter, waiter).stream()
                .filter(wait -> wait.isLookupDone)
                .toList();
        if (job == null || waits.isEmpty()) {
            return;
        }
        Optional<PendingWait> over = waits.stream().filter(this::isOver).findFirst();
        if (over.isEmpty() != (job.waitPhase() == Run.WaitPhase.WAITING)) {
            runCommandFor(waiter, () -> writer.execute(new SetJobWaiting(job.runId(), over.isEmpty())));
        } else if (over.isPresent() && !job.isSuspended()) {
            runCommandFor(waiter, () -> respond(job, over.get()));
        }
    }

    private Future<?> respond(Job job, PendingWait wait) {
        Future<List<Long>> children = job.members().failures().isEmpty()
                ? Future.succeededFuture(List.of())
                : writer.execute(new AcknowledgeChildFailures(
                        job.runId(), wait.named == null ? null : wait.failedChildren, wait.key));
        return children.onSuccess(failed -> {
            if (wait.named == null) {
                wait.failed.addAll(failed);
            }
            wait.answer.tryComplete(Optional.of(wait.failed));
        });
    }

    private void runCommandFor(long waiter, Supplier<Future<?>> command) {
        waitersWithCommandInFlight.add(waiter);
        command.get().onComplete(result -> {
            waitersWithCommandInFlight.remove(waiter);
            if (result.failed()) {
                waitsOn(byWaiter, waiter).forEach(wait -> wait.answer.tryFail(result.cause()));
            }
            advance(waiter);
        });
    }

    private boolean isOver(PendingWait wait) {
        return wait.isLookupDone && wait.awaited(writer.view()).isEmpty();
    }

    private static List<PendingWait> waitsOn(Map<Long, Set<PendingWait>> index, long job) {
        return List.copyOf(index.getOrDefault(job, Set.of()));
    }

    private static void addToIndex(Map<Long, Set<PendingWait>> index, long job, PendingWait wait) {
        index.computeIfAbsent(job, id -> new LinkedHashSet<>()).add(wait);
    }

    private static void removeFromIndex(Map<Long, Set<PendingWait>> index, long job, PendingWait wait) {
        index.computeIfPresent(job, (id, waits) -> waits.remove(wait) && waits.isEmpty() ? null : waits);
    }
}
