package org.partita.mom.run;

import org.partita.core.wire.FromMom.EndCause;

/** A launch that this node cannot carry out. The message goes into the job's comment. */
public final class CannotStartException extends RuntimeException {
    private final EndCause endCause;

    /** Creates a failure that is the node's fault. */
    public CannotStartException(String detail) {
        this(EndCause.NODE_FAULT, detail);
    }

    public CannotStartException(EndCause endCause, String detail) {
        super(detail);
        this.endCause = endCause;
    }

    public EndCause endCause() {
        return endCause;
    }
}
