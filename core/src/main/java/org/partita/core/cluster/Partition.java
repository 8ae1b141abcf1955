package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.computed;
import static org.partita.core.attribute.AttributeType.LIST;
import static org.partita.core.attribute.AttributeType.RESOURCES;
import static org.partita.core.attribute.AttributeType.TEXT;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Settings;
import org.partita.core.value.Resources;

/** A set of queues and nodes that one scheduler serves. It is created when it is first named. */
@JsonTypeName("Partition")
public record Partition(String name, Settings settings) implements ConfigObject {
    /** The name that stands for the queues and nodes that are in no partition. There is no object of this name. */
    public static final String DEFAULT = "pbs-default";

    public static final AttributeTable TABLE = new AttributeTable();

    public static final Attribute<String> SCHEDULER =
            TABLE.declare(computed("scheduler", TEXT, "The scheduler that serves it"));
    public static final Attribute<List<String>> QUEUES = TABLE.declare(computed("queues", LIST, "Its queues"));
    public static final Attribute<List<String>> NODES = TABLE.declare(computed("nodes", LIST, "Its nodes"));
    public static final Attribute<Long> TOTAL_JOBS = TABLE.declare(CommonAttributes.TOTAL_JOBS);
    public static final Attribute<String> STATE_COUNT = TABLE.declare(CommonAttributes.STATE_COUNT);
    public static final Attribute<Resources> RESOURCES_AVAILABLE =
            TABLE.declare(computed("resources_available", RESOURCES, "What its nodes offer together"));
    public static final Attribute<Resources> RESOURCES_ASSIGNED = TABLE.declare(CommonAttributes.RESOURCES_ASSIGNED);
    public static final Attribute<List<String>> MANAGERS = TABLE.declare(Attribute.settable(
            "managers", LIST, "Who may change its policy, its queues and its other settings: user@host"));
    public static final Attribute<String> COMMENT = TABLE.declare(CommonAttributes.COMMENT);

    static {
        TABLE.declareAll(LendingSettings.attributes());
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.PARTITION;
    }

    @Override
    public Partition with(Settings changed) {
        return new Partition(name, changed);
    }
}
