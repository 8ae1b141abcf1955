package org.partita.server.reservation.command;

import static java.util.Map.entry;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.AclKind;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.api.ReservationResponse.Objection;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.ResourceRequest;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Accepts a request for a reservation. Unless the request determines the nodes itself, the reservation stays
 * unconfirmed until a scheduler places it.
 */
public record RequestReservation(
        AuthenticatedCaller caller,
        ReservationRequest request,
        @Nullable String idempotencyKey) implements StateCommand<ReservationResponse> {
    /** As in PBS, a reservation made for a pending job releases its nodes soon after that job has ended. */
    private static final String IDLE_TIME_FOR_A_JOB = "00:10:00";

    @Override
    public ReservationResponse decide(Transaction transaction) {
        ClusterState state = transaction.state();
        transaction.serverIdentity().requireServerAccess(state.server(), caller);
        Optional<Reservation> earlier = state.reservations().all().stream()
                .filter(each -> idempotencyKey != null
                        && idempotencyKey.equals(each.spec().idempotencyKey()))
                .findFirst();
        if (earlier.isPresent()) {
            return ReservationResponse.of(earlier.get(), state.server().name(), List.of());
        }
        transaction.serverIdentity().requireCanRunJobsOf(caller);
        if (request.hosts() == null) {
            requireMayReserve(state.server().settings());
            checkCountLimits(transaction);
        }
        ReservationRequestParser parser = new ReservationRequestParser(
                request, state, caller.roleForResources(transaction.roleOf(caller)), transaction.now());
        parser.refuseFields(
                "a reservation without a rule",
                Map.of("timezone", request.timezone() != null && request.rrule() == null));
        if (request.hosts() != null) {
            return store(transaction, maintenance(transaction, parser, request.hosts()));
        }
        if (request.job() != null) {
            return aroundRunningJob(transaction, parser, request.job());
        }
        if (request.qmove() != null) {
            return store(transaction, forWaitingJob(transaction, parser, request.qmove()));
        }
        return store(transaction, advanceOrStanding(transaction, parser));
    }

    private void requireMayReserve(Settings server) {
        if (!server.get(Server.RESV_ENABLE)) {
            throw ErrorCode.UNAUTHORIZED.because("the server's resv_enable is False");
        }
        AclKind.requireAdmitted(AclKind.FOR_RESERVATIONS, server, "the server", caller.asOwner());
    }

    /**
     * The limit for each user keeps one user from using up the cluster's limit. Maintenance reservations are exempt
     * from both, so that they can always be made.
     */
    private void checkCountLimits(Transaction transaction) {
        Collection<Reservation> all = transaction.state().reservations().all();
        if (!isOperator(transaction)) {
            String user = caller.asOwner().user();
            long own = all.stream()
                    .filter(each -> each.spec().owner().user().equals(user))
                    .count();
            InputLimit.USER_RESERVATIONS.check(own + 1);
        }
        InputLimit.RESERVATIONS.check(all.size() + 1L);
    }

    private Reservation advanceOrStanding(Transaction transaction, ReservationRequestParser parser) {
        ResourceRequest asked = parser.buildRequest(parser.resources());
        Occurrence first = parser.times();
        ReservationSpec.Recurrence recurrence =
                request.rrule() == null ? null : RecurrenceExpander.parse(request.rrule(), request.timezone());
        parser.refuseFields("the earliest slot", Map.of("rule", request.earliest() && recurrence != null));
        List<Occurrence> occurrences =
                recurrence == null ? List.of(first) : RecurrenceExpander.expand(recurrence, first, transaction.now());
        InputLimit.RESERVED_CHUNKS.check(
                (long) occurrences.size() * asked.select().chunkCount());
        ReservationSpec spec = new ReservationSpec(
                recurrence == null ? ReservationSpec.Type.ADVANCE : ReservationSpec.Type.STANDING,
                caller.asOwner(),
                asked,
                parser.settings(Settings.NONE),
                request.earliest(),
                recurrence,
                null,
                idempotencyKey,
                isOperator(transaction));
        return withNextId(transaction, spec, new ReservationTimetable(occurrences, List.of(), 0));
    }

    private Reservation maintenance(Transaction transaction, ReservationRequestParser parser, List<String> hosts) {
        if (!isOperator(transaction)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        Settings settings = parser.settings(Settings.NONE);
        parser.refuseFields(
                "a maintenance reservation",
                Map.ofEntries(
                        entry("resources", !parser.resources().isEmpty()),
                        entry("rule", request.rrule() != null),
                        entry("earliest slot", request.earliest()),
                        entry("job", request.job() != null || request.qmove() != null),
                        entry("sched", settings.has(ReservationAttributes.SCHED))));
        Occurrence time = parser.times();
        MaintenanceHosts whole = MaintenanceHosts.named(transaction.state(), hosts);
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
        ReservationTimetable timetable =
                ReservationTimetable.once(time.start(), time.end()).withPlacements(List.of(whole.placement()));
        return withNextId(transaction, spec, timetable).confirmed(Partition.DEFAULT, timetable, transaction.now());
    }

    private Reservation forWaitingJob(Transaction transaction, ReservationRequestParser parser, String id) {
        Job job = requireJob(transaction, parser, id);
        if (job.isArray()) {
            throw ErrorCode.INVALID_REQUEST.because("a reservation holds one run, and so cannot be made for an array");
        }
        if (!job.isPending()) {
            throw ErrorCode.BAD_STATE.because("the job has started");
        }
        if (transaction.state().queueOf(job).is(Queue.Type.ROUTE)) {
            throw ErrorCode.BAD_STATE.because("the job is still in routing queue " + job.queue());
        }
        long seconds = job.request()
                .walltimeSeconds()
                .orElseThrow(() -> ErrorCode.BAD_TIME.because("the job needs a walltime"));
        long from = Math.max(
                transaction.now(), Objects.requireNonNullElse(job.spec().startAfter(), 0L));
        ReservationRequestParser.requireNotTooFarAhead(from + seconds, transaction.now());
        Settings settings = parser.settings(Settings.NONE.with(ReservationAttributes.IDLE_TIME, IDLE_TIME_FOR_A_JOB));
        ReservationSpec spec = specFor(transaction, job, settings);
        return withNextId(transaction, spec, ReservationTimetable.once(from, from + Math.max(1, seconds)));
    }

    private ReservationResponse aroundRunningJob(Transaction transaction, ReservationRequestParser parser, String id) {
        ClusterState state = transaction.state();
        Job job = requireJob(transaction, parser, id);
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
        long end = Math.max(transaction.now() + 1, run.endAfter(job.request().walltimeOrDefault()));
        ReservationTimetable timetable =
                ReservationTimetable.once(run.startedAt(), end).withPlacements(List.of(new Placement(parts)));

        String partition = state.queueOf(job).partition();
        // The reservation takes only what the job's queue has already given the job, so that queue's bounds are not
        // checked again.
        Reservation wanted = withNextId(
                        transaction, specFor(transaction, job, parser.settings(Settings.NONE)), timetable)
                .withAdmittedBy(isOperator(transaction) ? null : job.queue())
                .confirmed(partition, timetable, transaction.now());
        Optional<Sched> sched = state.schedOf(wanted.partition());
        Optional<Reason> refusal = sched.flatMap(
                        serving -> ReservationCheck.checkSchedulerRules(state, serving, wanted))
                .or(() -> isOperator(transaction)
                        ? Optional.empty()
                        : new ReservationAdmission(state, partition, transaction.now()).checkForRunningJob(job))
                .or(() -> state.whatIf(
                        List.of(new Change.RemoveJob(job.id())),
                        () -> ReservationCheck.check(state, wanted, transaction.now())
                                .or(() -> ReservationCharges.check(transaction, wanted))));
        if (refusal.isPresent()) {
            transaction.consumeId(wanted.number());
            Objection objection = new Objection(
                    sched.map(Sched::name).orElse(null),
                    wanted.partition(),
                    refusal.get().text());
            return new ReservationResponse(
                    wanted.id(state.server().name()), ReservationResponse.State.DENIED, List.of(objection));
        }
        ReservationResponse response = store(transaction, wanted);
        transaction.put(
                ReservationCharges.repriceMovedJob(state, job.withQueue(wanted.queue(), transaction.now())),
                ChangeAction.MOVED,
                caller.actor());
        return response;
    }

    private Job requireJob(Transaction transaction, ReservationRequestParser parser, String id) {
        parser.refuseFields(
                "a reservation for a job",
                Map.ofEntries(
                        entry("resources", !parser.resources().isEmpty()),
                        entry("times", parser.hasTimes() || request.earliest()),
                        entry("rule", request.rrule() != null),
                        entry("second job", request.job() != null && request.qmove() != null),
                        entry("sched", parser.settings(Settings.NONE).has(ReservationAttributes.SCHED))));
        Job job =
                transaction.state().job(JobIds.parse(id).orElse(-1)).orElseThrow(() -> ErrorCode.UNKNOWN_JOB.about(id));
        if (!caller.roleFor(job, transaction.roleOf(caller)).isAtLeast(Role.OWNER)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (transaction.state().reservations().ofQueue(job.queue()).isPresent()) {
            throw ErrorCode.BAD_STATE.because("the job is in reservation " + job.queue() + " already");
        }
        return job;
    }

    private ReservationSpec specFor(Transaction transaction, Job job, Settings settings) {
        return new ReservationSpec(
                ReservationSpec.Type.ADVANCE,
                job.spec().owner(),
                ReservationRequestParser.requestForJob(transaction.state(), job),
                settings,
                job.isPending(),
                null,
                new ReservationSpec.Origin(job.id(), job.queue(), job.spec().project()),
                idempotencyKey,
                isOperator(transaction));
    }

    private boolean isOperator(Transaction transaction) {
        return transaction.roleOf(caller).isAtLeast(Role.OPERATOR);
    }

    /** Skips any id for which the reservation's queue name is already taken by one of the site's queues. */
    private static Reservation withNextId(
            Transaction transaction, ReservationSpec spec, ReservationTimetable timetable) {
        return LongStream.iterate(transaction.nextJobId(), number -> number + 1)
                .mapToObj(number -> Reservation.requested(number, spec, timetable, transaction.now()))
                .filter(reservation ->
                        transaction.state().queue(reservation.queue()).isEmpty())
                .findFirst()
                .orElseThrow();
    }

    private ReservationResponse store(Transaction transaction, Reservation reservation) {
        transaction.heapQuota().requireRoom(null, reservation);
        transaction.consumeId(reservation.number());
        ReservationQueues.putWithQueue(transaction, reservation, ChangeAction.SUBMITTED, caller.actor());
        ReservationLifecycle.advance(transaction, reservation);
        return ReservationResponse.of(reservation, transaction.state().server().name(), List.of());
    }
}
