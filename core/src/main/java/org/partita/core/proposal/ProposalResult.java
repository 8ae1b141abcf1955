package org.partita.core.proposal;

import java.util.List;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;

/** The result of validating one proposed start. */
public sealed interface ProposalResult {
    /** The start is refused, and nothing changes. */
    record Refused(Reason reason) implements ProposalResult {}

    /**
     * The start is accepted. The changed jobs are in order: the victims, then the job itself unless it has to wait for
     * them, then the array of a new subjob.
     */
    record Accepted(List<Job> jobs) implements ProposalResult {}
}
