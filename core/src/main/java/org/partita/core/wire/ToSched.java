package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.json.PinnedFormat;
import org.partita.core.state.Change;

/** What the server tells a scheduler. Messages arrive in order, and only after their changes are committed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/to-scheduler")
public sealed interface ToSched {
    /**
     * A slice of a new view, which replaces the old one. It holds the server, every resource, queue and reservation, the scheduler
     * itself, its accounts, its partitions' nodes and jobs, and the running jobs of others that use what it must count.
     */
    @JsonTypeName("Snapshot")
    record Snapshot(boolean first, boolean last, List<Change> changes) implements ToSched {}

    /** What has changed in that view. */
    @JsonTypeName("Delta")
    record Delta(List<Change> changes) implements ToSched {}

    /** The answer to a proposal. The starts that were accepted have arrived in a delta before it. */
    @JsonTypeName("Verdict")
    record Verdict(long proposal, List<Refused> refused) implements ToSched {}

    /** The answer to an upload. The attributes that it changed have arrived in a delta before it. */
    @JsonTypeName("Imported")
    record Imported(
            List<String> changed,
            List<String> warnings,
            @Nullable String fault) implements ToSched {}

    /** How the nodes on offer have changed. A snapshot starts again from none. */
    @JsonTypeName("OnOffer")
    record OnOffer(List<String> offered, List<String> withdrawn) implements ToSched {}

    /** A question, which the server gives up on after the given time. */
    @JsonTypeName("Ask")
    record Ask(long id, Question question, long patienceMillis) implements ToSched {}

    /** This process may not serve that scheduler: it does not exist, was deleted, or is connected already. */
    @JsonTypeName("Dismissed")
    record Dismissed(String why) implements ToSched {}

    /** A start that the server turned down. */
    record Refused(long job, Reason reason) {}
}
