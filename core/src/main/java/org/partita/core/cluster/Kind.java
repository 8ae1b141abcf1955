package org.partita.core.cluster;

import java.util.Locale;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.json.PinnedFormat;

/** The kinds of object that qmgr configures. */
@PinnedFormat("database/object-kind")
public enum Kind {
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

    Kind(String plural) {
        this.plural = plural;
    }

    /** The name of its table and of its list in JSON. */
    public String plural() {
        return plural;
    }

    /** The word for it in qmgr. */
    public String word() {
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
