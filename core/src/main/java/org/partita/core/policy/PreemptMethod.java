package org.partita.core.policy;

/** How a running job is preempted. */
public enum PreemptMethod {
    SUSPEND,
    REQUEUE,
    DELETE
}
