package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.RESOURCES;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.partita.core.access.NodeAcl;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Settings;
import org.partita.core.value.Resources;

/** Access lists for every node, present or future, that offers certain resource values. */
@JsonTypeName("AccessRule")
public record AccessRule(String name, Settings settings) implements ConfigObject {
    public static final AttributeTable TABLE = new AttributeTable();

    public static final Attribute<Resources> NODES_WITH = TABLE.declare(
            settable("nodes_with", RESOURCES, "The rule covers the nodes that offer all of these values"));
    public static final Attribute<List<String>> USERS = TABLE.declare(NodeAcl.USERS);
    public static final Attribute<List<String>> GROUPS = TABLE.declare(NodeAcl.GROUPS);
    public static final Attribute<List<String>> PROJECTS = TABLE.declare(NodeAcl.PROJECTS);
    public static final Attribute<String> COMMENT = TABLE.declare(CommonAttributes.COMMENT);

    static {
        TABLE.declare(UnreadableMark.ATTRIBUTE);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.ACCESS;
    }

    @Override
    public AccessRule with(Settings changed) {
        return new AccessRule(name, changed);
    }
}
