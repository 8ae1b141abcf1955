package org.partita.mom.run;

/** A launch that this node cannot carry out. The message goes into the job's comment. */
public final class CannotStart extends RuntimeException {
    public CannotStart(String detail) {
        super(detail);
    }
}
