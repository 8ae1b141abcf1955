package org.partita.core.cluster;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.partita.core.attribute.Settings;
import org.partita.core.json.PinnedFormat;

/** An object that qmgr configures. It has a name and attributes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("database/configured-object")
public sealed interface ConfigObject
        permits Server, Queue, Node, CustomResource, Sched, Partition, AccessRule, Hook, Budget {
    ObjectKind kind();

    String name();

    Settings settings();

    ConfigObject with(Settings changed);
}
