package org.partita.server.machine;

import java.util.Locale;
import org.partita.core.json.PinnedFormat;

/** What happened to a job or an object. */
@PinnedFormat("database/event-action")
public enum Action {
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
    /** A job has nothing left to run itself, and waits for its members. */
    LINGERING,
    REORDERED,
    SIGNALLED,
    MESSAGED,
    ROUTED,
    /** A guest has had notice to leave borrowed nodes. */
    RECALLED,
    CONFIRMED,
    DENIED,
    REPAIRED,
    /** A reservation, or one occurrence of it, is over. */
    ENDED,
    /** Changes what is charged, as the end of a run does, and gets no event of its own. */
    CHARGED,
    /** A job has taken in what became of another, which has the event. */
    ADVANCED,
    CREATED,
    CHANGED,
    /** A hook or the server has found something about a node, which is no change of configuration. */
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

    public boolean isEvent() {
        return this != CHARGED && this != ADVANCED;
    }
}
