package org.partita.server.machine.reservation;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.Gate;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.Request;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Accepts a request for a reservation. It stays unconfirmed for the schedulers, unless it names its nodes itself. */
public record RequestReservation(
        Caller caller, ReservationRequest request, @Nullable String idempotencyKey)
        implements Command<ReservationVerdict> {
    /** As in PBS, a reservation for a waiting job does not hold its nodes long once that has ended. */
    private static final String IDLE_TIME_FOR_A_JOB = "00:10:00";

    @Override
    public ReservationVerdict decide(Step step) {
        ClusterState state = step.state();
        step.site().admit(state.server(), caller);
        Optional<Reservation> earlier = state.reservations().all().stream()
                .filter(each -> idempotencyKey != null
                        && idempotencyKey.equals(each.spec().idempotencyKey()))
                .findFirst();
        if (earlier.isPresent()) {
            return ReservationVerdict.on(earlier.get(), state.server().name(), List.of());
        }
        step.site().requireRunsJobsOf(caller);
        if (request.hosts() == null) {
            requireAdmitted(state.server().settings());
            requireSlot(step);
        }
        ReservationForm form =
                new ReservationForm(request, state, caller.roleForResources(step.role(caller)), step.now());
        form.refuse(
                "a reservation without a rule",
                Map.of("timezone", request.timezone() != null && request.rrule() == null));
        if (request.hosts() != null) {
            return open(step, maintenance(step, form, request.hosts()));
        }
        if (request.job() != null) {
            return aroundRunningJob(step, form, request.job());
        }
        return open(step, request.qmove() != null ? forWaitingJob(step, form, request.qmove()) : ordinary(step, form));
    }

    private void requireAdmitted(Settings server) {
        if (!server.get(Server.RESV_ENABLE)) {
            throw ErrorCode.UNAUTHORIZED.because("the server's resv_enable is False");
        }
        Gate.require(Gate.RESERVING, server, "the server", caller.asOwner());
    }

    /** No user may take the slots of all the others. Maintenance needs none, so that it can always be booked. */
    private void requireSlot(Step step) {
        Collection<Reservation> all = step.state().reservations().all();
        if (!isOperator(step)) {
            String user = caller.asOwner().user();
            Limit.USER_RESERVATIONS.check(1
                    + all.stream()
                            .filter(each -> each.spec().owner().user().equals(user))
                            .count());
        }
        Limit.RESERVATIONS.check(all.size() + 1L);
    }

    private Reservation ordinary(Step step, ReservationForm form) {
        Request asked = form.build(form.resources());
        Occurrence first = form.times();
        ReservationSpec.Recurrence recurrence =
                request.rrule() == null ? null : Recurrences.parse(request.rrule(), request.timezone());
        form.refuse("the earliest slot", Map.of("rule", request.earliest() && recurrence != null));
        List<Occurrence> occurrences =
                recurrence == null ? List.of(first) : Recurrences.expand(recurrence, first, step.now());
        Limit.RESERVED_CHUNKS.check((long) occurrences.size() * asked.select().chunkCount());
        ReservationSpec spec = new ReservationSpec(
                recurrence == null ? ReservationSpec.Type.ADVANCE : ReservationSpec.Type.STANDING,
                caller.asOwner(),
                asked,
                form.settings(Settings.NONE),
                request.earliest(),
                recurrence,
                null,
                idempotencyKey,
                isOperator(step));
        return numbered(step, spec, new Timetable(occurrences, List.of(), 0));
    }

    private Reservation maintenance(Step step, ReservationForm form, List<String> hosts) {
        if (!isOperator(step)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        Settings settings = form.settings(Settings.NONE);
        form.refuse(
                "a maintenance reservation",
                Map.of(
                        "resources",
                        !form.resources().isEmpty(),
                        "rule",
                        request.rrule() != null,
                        "earliest slot",
                        request.earliest(),
                        "job",
                        request.job() != null || request.qmove() != null,
                        "sched",
                        settings.has(ReservationAttributes.SCHED)));
        Occurrence time = form.times();
        WholeHosts whole = WholeHosts.named(step.state(), hosts);
        ReservationSpec spec = new ReservationSpec(
                ReservationSpec.Type.MAINTENANCE,
                caller.asOwner(),
                whole.request(),
                settings,
                false,
                null,
                null,
                idempotencyKey,
                true);
        Timetable timetable = Timetable.once(time.start(), time.end()).placed(List.of(whole.placement()));
        return numbered(step, spec, timetable).confirmed(Partition.DEFAULT, timetable, step.now());
    }

    private Reservation forWaitingJob(Step step, ReservationForm form, String id) {
        Job job = jobNamed(step, form, id);
        if (job.isArray()) {
            throw ErrorCode.INVALID_REQUEST.because("a reservation holds one run, and so cannot be made for an array");
        }
        if (!job.isPending()) {
            throw ErrorCode.BAD_STATE.because("the job has started");
        }
        if (step.state().queueOf(job).is(Queue.Type.ROUTE)) {
            throw ErrorCode.BAD_STATE.because("the job is still in routing queue " + job.queue());
        }
        long seconds = job.request()
                .walltimeSeconds()
                .orElseThrow(() -> ErrorCode.BAD_TIME.because("the job needs a walltime"));
        long from = Math.max(step.now(), Objects.requireNonNullElse(job.spec().startAfter(), 0L));
        ReservationForm.requireInReach(from + seconds, step.now());
        return numbered(
                step,
                specFor(
                        step,
                        job,
                        form.settings(Settings.NONE.with(ReservationAttributes.IDLE_TIME, IDLE_TIME_FOR_A_JOB))),
                Timetable.once(from, from + Math.max(1, seconds)));
    }

    private ReservationVerdict aroundRunningJob(Step step, ReservationForm form, String id) {
        ClusterState state = step.state();
        Job job = jobNamed(step, form, id);
        if (job.state().letter() != 'R') {
            throw ErrorCode.BAD_STATE.because("the job is not running");
        }
        Run run = job.activeRun().orElseThrow();
        if (!run.placement().lenders().isEmpty()) {
            throw ErrorCode.BAD_STATE.because("borrowed nodes cannot be reserved");
        }
        List<Placement.Part> parts = run.placement().parts().stream()
                .map(part -> new Placement.Part(part.node(), part.host(), 0, part.taken(), part.exclusion()))
                .toList();
        Timetable timetable = Timetable.once(
                        run.startedAt(),
                        Math.max(step.now() + 1, run.endAfter(job.request().longestSeconds())))
                .placed(List.of(new Placement(parts)));

        String partition = state.queueOf(job).partition();
        // It takes just what the job's queue has given the job, so that queue's bounds are not asked again.
        Reservation wanted = numbered(step, specFor(step, job, form.settings(Settings.NONE)), timetable)
                .admitted(isOperator(step) ? null : job.queue())
                .confirmed(partition, timetable, step.now());
        Optional<Sched> sched = state.schedOf(wanted.partition());
        Optional<Reason> refusal = sched.flatMap(serving -> ReservationCheck.unwilling(state, serving, wanted))
                .or(() -> isOperator(step)
                        ? Optional.empty()
                        : new ReservationAdmission(state, partition, step.now()).aroundRunning(job))
                .or(() -> state.supposing(
                        List.of(new Change.RemoveJob(job.id())),
                        () -> ReservationCheck.check(state, wanted, step.now())
                                .or(() -> ReservationCharges.check(step, wanted))));
        if (refusal.isPresent()) {
            step.useNumber(wanted.number());
            return new ReservationVerdict(
                    wanted.id(state.server().name()),
                    ReservationVerdict.State.DENIED,
                    List.of(new ReservationVerdict.Objection(
                            sched.map(Sched::name).orElse(null),
                            wanted.partition(),
                            refusal.get().text())));
        }
        ReservationVerdict verdict = open(step, wanted);
        step.put(
                ReservationCharges.prepaid(state, job.withQueue(wanted.queue(), step.now())),
                Action.MOVED,
                caller.text());
        return verdict;
    }

    private Job jobNamed(Step step, ReservationForm form, String id) {
        form.refuse(
                "a reservation for a job",
                Map.of(
                        "resources",
                        !form.resources().isEmpty(),
                        "times",
                        form.givesTimes() || request.earliest(),
                        "rule",
                        request.rrule() != null,
                        "second job",
                        request.job() != null && request.qmove() != null,
                        "sched",
                        form.settings(Settings.NONE).has(ReservationAttributes.SCHED)));
        Job job = step.state().job(JobIds.number(id).orElse(-1)).orElseThrow(() -> ErrorCode.UNKNOWN_JOB.about(id));
        if (!caller.roleFor(job, step.role(caller)).covers(Role.OWNER)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (step.state().reservations().ofQueue(job.queue()).isPresent()) {
            throw ErrorCode.BAD_STATE.because("the job is in reservation " + job.queue() + " already");
        }
        return job;
    }

    private ReservationSpec specFor(Step step, Job job, Settings settings) {
        return new ReservationSpec(
                ReservationSpec.Type.ADVANCE,
                job.spec().owner(),
                ReservationForm.likeJob(step.state(), job),
                settings,
                job.isPending(),
                null,
                new ReservationSpec.Origin(job.id(), job.queue(), job.spec().project()),
                idempotencyKey,
                isOperator(step));
    }

    private boolean isOperator(Step step) {
        return step.role(caller).covers(Role.OPERATOR);
    }

    /** Passes over a number whose queue name a site's own queue has. */
    private static Reservation numbered(Step step, ReservationSpec spec, Timetable timetable) {
        return LongStream.iterate(step.nextJobId(), number -> number + 1)
                .mapToObj(number -> Reservation.requested(number, spec, timetable, step.now()))
                .filter(reservation -> step.state().queue(reservation.queue()).isEmpty())
                .findFirst()
                .orElseThrow();
    }

    private ReservationVerdict open(Step step, Reservation reservation) {
        step.heap().requireRoom(null, reservation);
        step.useNumber(reservation.number());
        ReservationQueue.put(step, reservation, Action.SUBMITTED, caller.text());
        Lifecycle.advance(step, reservation);
        return ReservationVerdict.on(reservation, step.state().server().name(), List.of());
    }
}
