package org.partita.core.resource;

import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;

/**
 * A resource and its PBS flags.
 *
 * @param flags h: belongs to hosts and is requested in chunks; n: consumed on each node; f: consumed on a job's first
 *     node; q: consumed at the queue and the server; r: only operators and managers may request it; i: only they see
 *     it; m: known to moms, as every resource is
 */
public record ResourceDef(String name, ResourceType type, String flags) {
    /** Every flag, in the order in which they are printed. */
    public static final String FLAGS = "hqnfmri";

    public boolean isHostLevel() {
        return has('h');
    }

    /** Whether its values can divide nodes into placement sets. */
    public boolean canGroupNodes() {
        return isHostLevel() && (type == ResourceType.STRING || type == ResourceType.STRING_ARRAY);
    }

    public boolean isConsumedOnNodes() {
        return has('n') || has('f');
    }

    public boolean isConsumedOnFirstNodeOnly() {
        return has('f');
    }

    /** Whether a running job's total counts against what its queue and the server offer. */
    public boolean isPooled() {
        return has('q') || isConsumedOnNodes();
    }

    public boolean isPrivileged() {
        return has('r') || isInvisible();
    }

    public boolean isInvisible() {
        return has('i');
    }

    /** Parses user input, which must be within the value's bounds. */
    public Value parse(String text) {
        Value value = type.parse(text).requireInBounds();
        if (isPooled() && value instanceof Quantity quantity && quantity.amount() < 0) {
            throw ErrorCode.BAD_VALUE.because("the amount may not be negative");
        }
        if (name.equals(BuiltInResources.NCPUS) && value instanceof Quantity cpus) {
            InputLimit.CPUS.check(cpus.amount());
        }
        return value;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}
