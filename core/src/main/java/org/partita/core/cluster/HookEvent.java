package org.partita.core.cluster;

import java.util.List;
import java.util.Locale;

/** An event at which hooks run, with the fields that a hook's response may have. */
public enum HookEvent {
    QUEUEJOB(false, "reject", "job.attributes", "job.resources", "job.variables"),
    MODIFYJOB(false, "reject", "changes.attributes", "changes.resources"),
    RESVSUB(false, "reject", "reservation.attributes", "reservation.resources"),
    EXECJOB_BEGIN(true, "reject", "requeue", "offline", "job.variables"),
    EXECJOB_END(true, "offline"),
    EXECHOST_PERIODIC(true, "offline", "node.resources");

    private final boolean onNodes;
    private final String responseFields;

    HookEvent(boolean onNodes, String... responseFields) {
        this.onNodes = onNodes;
        this.responseFields = String.join(" ", responseFields);
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isOnNodes() {
        return onNodes;
    }

    /** The fields that a hook's response may have. A dot separates an object from its field. */
    public List<String> responseFields() {
        return List.of(responseFields.split(" ", -1));
    }
}
