package org.partita.server.state;

import java.util.Locale;
import org.partita.core.json.PinnedFormat;

/** What happened to a job or an object. It is recorded as the action of the change's event. */
@PinnedFormat("database/event-action")
public enum ChangeAction {
    SUBMITTED,
    HELD,
    RELEASED,
    BECAME_DUE,
    STARTED,
    SUSPENDED,
    RESUMED,
    STOPPING,
    REQUEUED,
    FINISHED,
    MOVED,
    /** The job has nothing left to run itself, and waits for its subjobs or children to finish. */
    LINGERING,
    REORDERED,
    SIGNALLED,
    MESSAGED,
    ROUTED,
    /** A guest job was given notice to leave its borrowed nodes. */
    RECALLED,
    CONFIRMED,
    DENIED,
    REPAIRED,
    /** A reservation, or one occurrence of it, is over. */
    ENDED,
    /** Changes what is charged, as the end of a run does, and gets no event of its own. */
    CHARGED,
    /** A job's record was updated to reflect a change to another job. The event belongs to that other job. */
    ADVANCED,
    CREATED,
    CHANGED,
    /** A hook or the server recorded a finding about a node. This does not count as a configuration change. */
    MEASURED,
    IMPORTED,
    /** A budget has a new period or allowance. */
    RENEWED,
    DELETED,
    TOLD_TO_SLEEP,
    FELL_ASLEEP,
    TOLD_TO_WAKE,
    CAME_UP,
    WENT_DOWN;

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean hasEvent() {
        return this != CHARGED && this != ADVANCED;
    }
}
