package org.partita.core.cluster;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.partita.core.attribute.Settings;
import org.partita.core.json.PinnedFormat;

/** An object that has a name and attributes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("database/configured-object")
public sealed interface Configured
        permits Server, Queue, Node, CustomResource, Sched, Partition, AccessRule, Hook, Budget {
    Kind kind();

    String name();

    Settings settings();

    Configured with(Settings changed);
}
