package org.partita.server.machine.reservation;

import java.util.Optional;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Makes a reservation around running jobs that have create_resv_from_job, once for each. Replies whether there may be more. */
public record ReserveForJobs() implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        Optional<Job> next = step.state().nextReserving();
        next.ifPresent(job -> {
            Job tried = job.withSpec(job.spec().with(job.spec().options().without(JobAttributes.RESERVES)));
            step.put(tried, Action.CHANGED, Entry.SERVER);
            objection(step, job)
                    .ifPresent(why ->
                            step.put(tried.withComment("got no reservation: " + why), Action.CHANGED, Entry.SERVER));
        });
        return next.isPresent();
    }

    private static Optional<String> objection(Step step, Job job) {
        Owner owner = job.spec().owner();
        String id = JobIds.format(job, step.state().server().name());
        ReservationRequest request =
                new ReservationRequest(null, null, null, false, null, null, null, null, null, null, id);
        try {
            return new RequestReservation(new Caller(owner.user(), owner.groups(), owner.host()), request, null)
                    .decide(step).reasons().stream()
                            .map(ReservationVerdict.Objection::reason)
                            .findFirst();
        } catch (Refusal refusal) {
            return Optional.ofNullable(refusal.getMessage());
        }
    }
}
