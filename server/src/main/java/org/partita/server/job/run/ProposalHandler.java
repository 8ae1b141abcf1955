package org.partita.server.job.run;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.job.command.StartJobs;
import org.partita.server.job.command.UpdateEligibleTimeClocks;
import org.partita.server.link.PublishedPlan;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedSession;
import org.partita.server.state.writer.Writer;

/** Starts the jobs that schedulers propose, and keeps the eligible time of those that their plans leave waiting. */
public record ProposalHandler(Writer writer, MeterRegistry metrics) {
    public void addTo(SchedLinks links) {
        links.on(FromSched.Proposal.class, (session, proposal) -> {
            if (!links.isShuttingDown()) {
                writer.execute(new StartJobs(session.name, proposal.starts(), links::isOfferedForLoan))
                        .onComplete(refused -> answer(session, proposal, refused), failure -> session.peer.close());
            }
        });
        links.on(FromSched.Plan.class, (session, plan) -> updateEligibleTime(session, session.plan()));
    }

    private void answer(SchedSession session, FromSched.Proposal proposal, List<ToSched.RefusedStart> refused) {
        for (ToSched.RefusedStart refusal : refused) {
            String reason = refusal.reason().kind();
            metrics.counter("partita.starts.refused", "scheduler", session.name, "reason", reason)
                    .increment();
        }
        session.peer.send(new ToSched.ProposalResponse(proposal.id(), refused));
    }

    /** Updates the clocks in slices, and stops early if a newer plan has arrived. */
    @SuppressWarnings("ReferenceEquality")
    private void updateEligibleTime(SchedSession session, PublishedPlan plan) {
        writer.execute(new UpdateEligibleTimeClocks(plan.reasons())).onSuccess(more -> {
            if (more && session.plan() == plan) {
                updateEligibleTime(session, plan);
            }
        });
    }
}
