package org.partita.core.policy;

/** How a running job makes room for another. */
public enum Eviction {
    SUSPEND,
    REQUEUE,
    DELETE
}
