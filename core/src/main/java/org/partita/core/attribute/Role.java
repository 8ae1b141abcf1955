package org.partita.core.attribute;

import org.partita.core.json.PinnedFormat;

/** Who may read or set an attribute. Each role may do what those before it may. */
@PinnedFormat("hook/role")
public enum Role {
    USER,
    /** The owner of the job in question. */
    OWNER,
    OPERATOR,
    MANAGER,
    /** The server itself. */
    SERVER;

    public boolean isAtLeast(Role needed) {
        return compareTo(needed) >= 0;
    }
}
