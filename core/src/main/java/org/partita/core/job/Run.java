package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;

/**
 * One start of a job.
 *
 * @param pooled what it takes from its queue and from the server
 * @param sched the scheduler whose fairshare tree it is charged to
 * @param pausedSeconds the length of its suspensions that are over, and of the time that it is known to have been frozen
 * @param recalledUntil when it is evicted, since the owners of its borrowed nodes need them
 * @param waits absent until it first waits for other jobs
 * @param carried the oldest first; absent until a later budget period than its first has something to pay for
 * @param freeze absent until a mom reports that its shepherd has frozen it
 * @param waivedWaitSeconds by budget, the part of its waits that the balance did not cover; it is noted as the run ends
 * @param rerunnableAtStart what its shepherd was told, which never changes; absent until qalter changes the job's value
 */
public record Run(
        Placement placement,
        Resources pooled,
        String sched,
        long eligibleAt,
        long startedAt,
        long pausedSeconds,
        @Nullable Pause pause,
        @Nullable Long recalledUntil,
        @Nullable WaitMeter waits,
        @Nullable List<PeriodCarryover> carried,
        @Nullable Freeze freeze,
        @Nullable SortedMap<String, Double> waivedWaitSeconds,
        @Nullable Boolean rerunnableAtStart) {
    /**
     * The last report of time for which the shepherd froze a run on its own, out of touch with the server.
     *
     * @param reportedSeconds the shepherd's total, some of which may lie within a suspension that the server knows of
     * @param asOf the time that the report refers to
     */
    public record Freeze(long reportedSeconds, long asOf) {}

    /**
     * A suspension, during which the run's walltime clock is stopped.
     *
     * @param kept the resources that the run keeps
     * @param pinned whether the suspension lasts until an operator ends it, and not only until resources are free
     * @param timed whether the mom counts walltime anyway, because none of the awaited jobs can make progress or no
     *     budget pays for more waiting
     * @param preemptor the job that preempted this one
     */
    public record Pause(
            long since,
            List<String> kept,
            boolean pinned,
            WaitPhase phase,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean timed,
            @Nullable Long preemptor) {}

    /** Whether a run is suspended because it waits for other jobs. */
    public enum WaitPhase {
        NONE,
        WAITING,
        /** The wait is over, and the run only needs its resources back. */
        OVER
    }

    public Run(Placement placement, Resources pooled, String sched, long eligibleAt, long startedAt) {
        this(placement, pooled, sched, eligibleAt, startedAt, 0, null, null, null, null, null, null, null);
    }

    public boolean isSuspended() {
        return pause != null;
    }

    public Run suspended(long now, List<String> kept) {
        return withPause(new Pause(now, kept, false, WaitPhase.NONE, false, null));
    }

    public Run suspendedFor(long preemptor, long now, List<String> kept) {
        return withPause(new Pause(now, kept, false, WaitPhase.NONE, false, preemptor));
    }

    public boolean wasSuspendedFor(Job other) {
        return pause != null && Objects.equals(pause.preemptor(), other.id());
    }

    public boolean isPinned() {
        return pause != null && pause.pinned();
    }

    /** Sets whether only an operator can end the suspension. The run must be suspended. */
    public Run withPinned(boolean pinned, long now) {
        return withPause(pinned, Objects.requireNonNull(pause).phase(), pause.timed(), now);
    }

    /** Makes a suspended run wait for other jobs from now on, at the given charge. */
    public Run waiting(ChargeBasis charge, long now) {
        return with(waits == null ? WaitMeter.empty(charge, now) : waits.withCharge(charge))
                .withWaitPhase(WaitPhase.WAITING, now);
    }

    /** The run must be suspended. */
    public Run withWaitPhase(WaitPhase phase, long now) {
        return withPause(isPinned(), phase, false, now);
    }

    /** Starts or stops the meter, since a run pays only for a suspension that it chose itself by waiting. */
    private Run updateWaitMeter(long now) {
        return waits == null
                ? this
                : with(waits.withCounting(
                        pause != null && pause.phase() == WaitPhase.WAITING && !pause.pinned(),
                        countsWalltimeWhileWaiting(),
                        now));
    }

    private Run with(WaitMeter meter) {
        return edited(run -> run.waits = meter);
    }

    /** Sets whether walltime counts during the wait. The run must be waiting for other jobs. */
    public Run withWalltimeCounting(boolean timed, long now) {
        return withPause(isPinned(), Objects.requireNonNull(pause).phase(), timed, now);
    }

    /** Sets how many seconds of waiting the run's budgets have claimed the cost of. The run must have waited. */
    public Run withClaimedWaitSeconds(long seconds) {
        return with(Objects.requireNonNull(waits).withClaimedSeconds(seconds));
    }

    /**
     * How far the run had got when a budget period began. A later carryover serves as well, since one is recorded
     * before each change that matters.
     */
    public Optional<PeriodCarryover> carryoverAt(long periodStart) {
        return carried == null || startedAt >= periodStart
                ? Optional.empty()
                : carried.stream()
                        .filter(each -> each.periodStart() >= periodStart)
                        .findFirst();
    }

    /**
     * Records how far the run had got when a budget period began, unless it started in that period or already has such
     * a record.
     */
    public Run withCarryover(long periodStart, @Nullable Long walltime) {
        if (startedAt >= periodStart || carryoverAt(periodStart).isPresent()) {
            return this;
        }
        List<PeriodCarryover> carryovers = new ArrayList<>(carried == null ? List.of() : carried);
        carryovers.add(new PeriodCarryover(
                periodStart,
                walltime,
                secondsRun(periodStart),
                waits == null ? 0 : waits.secondsBy(periodStart),
                waits == null ? 0 : waits.untimedSecondsBy(periodStart)));
        return edited(run -> run.carried = List.copyOf(carryovers));
    }

    public boolean countsWalltimeWhileWaiting() {
        return pause != null && pause.timed();
    }

    private Run withPause(Pause changed) {
        return edited(run -> run.pause = changed);
    }

    private Run withPause(boolean pinned, WaitPhase phase, boolean timed, long now) {
        Pause before = Objects.requireNonNull(pause);
        return withPause(new Pause(before.since(), before.kept(), pinned, phase, timed, before.preemptor()))
                .updateWaitMeter(now);
    }

    public Run resumed(long now) {
        return edited(run -> {
                    run.pausedSeconds += now - runningUntil(now);
                    run.pause = null;
                })
                .updateWaitMeter(now);
    }

    /** How much frozen time its mom has reported so far. */
    public long reportedFrozenSeconds() {
        return freeze == null ? 0 : freeze.reportedSeconds();
    }

    /**
     * Takes newly reported frozen time off its running time. Some of that may have been a suspension, which is off already, so the
     * running time never falls below what the shepherd's own clock shows.
     *
     * @param reportedSeconds the shepherd's total of frozen time
     * @param wallSeconds the shepherd's walltime clock, which also runs during a timed wait
     */
    public Run frozenFor(long reportedSeconds, long wallSeconds, long time) {
        if (reportedSeconds <= reportedFrozenSeconds()) {
            return this;
        }
        // The first report during a suspension has settled the running time before it.
        boolean isSettled = pause != null && freeze != null && freeze.asOf() > pause.since();
        long ran = Math.max(0, wallSeconds - (waits == null ? 0 : waits.timedSecondsBy(runningUntil(time))));
        long frozen = isSettled ? 0 : Math.min(reportedSeconds - reportedFrozenSeconds(), secondsRun(time) - ran);
        return edited(run -> {
            run.pausedSeconds += Math.max(0, frozen);
            run.freeze = new Freeze(reportedSeconds, time);
        });
    }

    public Run withWaivedWaits(SortedMap<String, Double> secondsByBudget) {
        return edited(run -> run.waivedWaitSeconds = secondsByBudget);
    }

    public Run withRerunnableAtStart(boolean rerunnable) {
        return edited(run -> run.rerunnableAtStart = rerunnable);
    }

    public boolean isRecalled() {
        return recalledUntil != null;
    }

    public Run recalled(long until) {
        return edited(run -> run.recalledUntil = until);
    }

    public Run withPlacement(Placement repriced) {
        return edited(run -> run.placement = repriced);
    }

    public Run chargedTo(String tree) {
        return edited(run -> run.sched = tree);
    }

    /** When the run will have run for this long, if it is not suspended. */
    public long endAfter(long seconds) {
        return startedAt + pausedSeconds + seconds;
    }

    /** The last moment, up to the given time, at which the run was running. */
    public long runningUntil(long time) {
        return pause == null ? time : Math.min(time, pause.since());
    }

    /** The walltime that the run has used by the given time. */
    public long secondsRun(long time) {
        return Math.max(0, runningUntil(time) - startedAt - pausedSeconds);
    }

    /** The running time that an ended run pays for in budgets, fairshare and reports. Its waits are charged on top of that. */
    public long secondsCharged(long endedAt, double cpuSeconds) {
        return Math.max(1, secondsRun(endedAt) + secondsComputedInWaits(endedAt, cpuSeconds));
    }

    /** A run can go on computing while it waits. That counts as the running time which its surplus CPU time would have filled. */
    public long secondsComputedInWaits(long endedAt, double cpuSeconds) {
        long cpus = Math.max(1, placement.chargeBasis().kept().amount(BuiltInResources.NCPUS));
        long surplus = (long) cpuSeconds / cpus - secondsRun(endedAt);
        return waits == null ? 0 : Math.max(0, Math.min(surplus, endedAt - startedAt - secondsRun(endedAt)));
    }

    /** What the run occupies on each node now. While it is suspended, that is only what it has kept. */
    public List<Placement.Part> retainedParts() {
        return pause == null
                ? placement.parts()
                : placement.parts().stream()
                        .map(part -> new Placement.Part(
                                part.node(),
                                part.host(),
                                part.slot(),
                                retained(part.taken()),
                                Placement.Exclusion.NONE,
                                part.lender(),
                                part.chargeRate()))
                        .toList();
    }

    /** The part of the given resources that the run still occupies now. */
    public Resources retained(Resources own) {
        return pause == null ? own : own.filter(pause.kept()::contains);
    }

    /** The part of the given resources that the run has released, and needs back in order to resume. */
    public Resources released(Resources own) {
        return own.plus(retained(own), -1);
    }

    private Run edited(Consumer<RunDraft> edit) {
        RunDraft run = new RunDraft();
        edit.accept(run);
        return run.toRun();
    }

    /** A mutable copy of those of this run's fields that can change. */
    private final class RunDraft {
        private Placement placement = placement();
        private String sched = sched();
        private long pausedSeconds = pausedSeconds();
        private @Nullable Pause pause = pause();
        private @Nullable Long recalledUntil = recalledUntil();
        private @Nullable WaitMeter waits = waits();
        private @Nullable List<PeriodCarryover> carried = carried();
        private @Nullable Freeze freeze = freeze();
        private @Nullable SortedMap<String, Double> waivedWaitSeconds = waivedWaitSeconds();
        private @Nullable Boolean rerunnableAtStart = rerunnableAtStart();

        Run toRun() {
            return new Run(
                    placement,
                    pooled,
                    sched,
                    eligibleAt,
                    startedAt,
                    pausedSeconds,
                    pause,
                    recalledUntil,
                    waits,
                    carried,
                    freeze,
                    waivedWaitSeconds,
                    rerunnableAtStart);
        }
    }
}
