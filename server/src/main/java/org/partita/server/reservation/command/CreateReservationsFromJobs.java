package org.partita.server.reservation.command;

import java.util.Optional;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.state.Actor;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Creates a reservation from the next running job that has create_resv_from_job. Each job is tried once. Replies
 * whether there may be more.
 */
public record CreateReservationsFromJobs() implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        Optional<Job> next = transaction.state().nextJobAwaitingReservation();
        next.ifPresent(job -> {
            Job tried = job.withSpec(job.spec().with(job.spec().options().without(JobAttributes.CREATE_RESV_FROM_JOB)));
            transaction.put(tried, ChangeAction.CHANGED, Actor.SERVER);
            tryToReserve(transaction, job)
                    .ifPresent(why -> transaction.put(
                            tried.withComment("got no reservation: " + why), ChangeAction.CHANGED, Actor.SERVER));
        });
        return next.isPresent();
    }

    private static Optional<String> tryToReserve(Transaction transaction, Job job) {
        Owner owner = job.spec().owner();
        String id = JobIds.format(job, transaction.state().server().name());
        ReservationRequest request =
                new ReservationRequest(null, null, null, false, null, null, null, null, null, null, id);
        try {
            return new RequestReservation(
                            new AuthenticatedCaller(owner.user(), owner.groups(), owner.host()), request, null)
                    .decide(transaction).reasons().stream()
                            .map(ReservationResponse.Objection::reason)
                            .findFirst();
        } catch (Refusal refusal) {
            return Optional.ofNullable(refusal.getMessage());
        }
    }
}
