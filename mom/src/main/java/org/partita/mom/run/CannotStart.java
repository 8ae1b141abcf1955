package org.partita.mom.run;

import org.partita.core.wire.FromMom.Cause;

/** A launch that this node cannot carry out. The message goes into the job's comment. */
public final class CannotStart extends RuntimeException {
    private final Cause kind;

    /** Through the node's own fault. */
    public CannotStart(String detail) {
        this(Cause.NODE_FAULT, detail);
    }

    public CannotStart(Cause kind, String detail) {
        super(detail);
        this.kind = kind;
    }

    public Cause kind() {
        return kind;
    }
}
