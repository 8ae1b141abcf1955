package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.json.PinnedFormat;
import org.partita.core.state.Change;

/**
 * The messages that the server sends to a scheduler. They arrive in order, and only after their changes are committed.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/to-scheduler")
public sealed interface ToSched {
    /**
     * A slice of a snapshot, which replaces the scheduler's view. A snapshot holds the server, every resource, queue
     * and reservation, the scheduler itself, its accounts, its partitions' nodes and jobs, and those running jobs of
     * other schedulers that use something that it must count.
     */
    @JsonTypeName("Snapshot")
    record Snapshot(boolean first, boolean last, List<Change> changes) implements ToSched {}

    /** The changes to the scheduler's view since the last snapshot or delta. */
    @JsonTypeName("Delta")
    record Delta(List<Change> changes) implements ToSched {}

    /** The answer to a proposal. The accepted starts have already arrived in a delta. */
    @JsonTypeName("Verdict")
    record ProposalResponse(long proposal, List<RefusedStart> refused) implements ToSched {}

    /** The answer to an upload of policy files. The attributes that it changed have already arrived in a delta. */
    @JsonTypeName("Imported")
    record PolicyImported(
            List<String> changed,
            List<String> warnings,
            @Nullable String fault) implements ToSched {}

    /** The changes to the set of nodes that are offered for loan. A snapshot resets that set to empty. */
    @JsonTypeName("OnOffer")
    record LoanOfferUpdate(List<String> offered, List<String> withdrawn) implements ToSched {}

    /**
     * Carries a question.
     *
     * @param patienceMillis the timeout after which the server stops waiting for the reply
     */
    @JsonTypeName("Ask")
    record Ask(long id, SchedulerQuestion question, long patienceMillis) implements ToSched {}

    /**
     * Tells the process that it may not serve this scheduler, because the scheduler does not exist, was deleted, or is
     * already connected.
     */
    @JsonTypeName("Dismissed")
    record Dismissed(String why) implements ToSched {}

    /** A proposed start that the server refused. */
    record RefusedStart(long job, Reason reason) {}
}
