package org.partita.core.cluster;

import java.util.List;
import java.util.Locale;

/** When a hook runs, and what it may answer then. */
public enum HookEvent {
    QUEUEJOB(false, "reject", "job.attributes", "job.resources", "job.variables"),
    MODIFYJOB(false, "reject", "changes.attributes", "changes.resources"),
    RESVSUB(false, "reject", "reservation.attributes", "reservation.resources"),
    EXECJOB_BEGIN(true, "reject", "requeue", "offline", "job.variables"),
    EXECJOB_END(true, "offline"),
    EXECHOST_PERIODIC(true, "offline", "node.resources");

    private final boolean onNodes;
    private final String answers;

    HookEvent(boolean onNodes, String... answers) {
        this.onNodes = onNodes;
        this.answers = String.join(" ", answers);
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isOnNodes() {
        return onNodes;
    }

    /** The fields that an answer may have. A dot leads into an object. */
    public List<String> answers() {
        return List.of(answers.split(" ", -1));
    }
}
