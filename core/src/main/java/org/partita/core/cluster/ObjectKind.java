package org.partita.core.cluster;

import java.util.Locale;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.json.PinnedFormat;

/** The kinds of object that qmgr configures. */
@PinnedFormat("database/object-kind")
public enum ObjectKind {
    SERVER("servers"),
    RESOURCE("resources"),
    PARTITION("partitions"),
    SCHED("schedulers"),
    QUEUE("queues"),
    NODE("nodes"),
    ACCESS("access_rules"),
    HOOK("hooks"),
    BUDGET("budgets");

    private final String plural;

    ObjectKind(String plural) {
        this.plural = plural;
    }

    /** The name of this kind's database table and of its list in JSON. */
    public String plural() {
        return plural;
    }

    /** The keyword for this kind in qmgr. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    public AttributeTable table() {
        return switch (this) {
            case SERVER -> Server.TABLE;
            case RESOURCE -> CustomResource.TABLE;
            case PARTITION -> Partition.TABLE;
            case SCHED -> Sched.TABLE;
            case QUEUE -> Queue.TABLE;
            case NODE -> Node.TABLE;
            case ACCESS -> AccessRule.TABLE;
            case HOOK -> Hook.TABLE;
            case BUDGET -> Budget.TABLE;
        };
    }
}
