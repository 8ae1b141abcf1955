package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.computed;
import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.INTEGER;
import static org.partita.core.attribute.AttributeType.RESOURCES;
import static org.partita.core.attribute.AttributeType.TEXT;

import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.value.Resources;

/** Attributes that mean the same on several kinds of object. */
final class CommonAttributes {
    static final Attribute<Long> TOTAL_JOBS = computed("total_jobs", INTEGER, "How many unfinished jobs it has");
    static final Attribute<String> STATE_COUNT = computed("state_count", TEXT, "Those jobs by state");
    static final Attribute<String> COMMENT =
            settable("comment", TEXT, "A note for people").setBy(Role.OPERATOR);
    static final Attribute<String> VERSION = computed("pbs_version", TEXT, "The version that it runs");
    static final Attribute<String> PARTITION =
            settable("partition", TEXT, "The partition that it belongs to; unset, the default scheduler serves it");
    static final Attribute<Resources> RESOURCES_DEFAULT =
            settable("resources_default", RESOURCES, "What a job gets if it does not ask");
    static final Attribute<Resources> DEFAULT_CHUNK =
            settable("default_chunk", RESOURCES, "What a chunk gets if it does not ask");
    static final Attribute<Resources> RESOURCES_MAX = settable(
            "resources_max", RESOURCES, "The most that a job may ask for, and the last default for job-wide resources");
    static final Attribute<Resources> RESOURCES_MIN =
            settable("resources_min", RESOURCES, "The least that a job may ask for");
    static final Attribute<Resources> RESOURCES_ASSIGNED =
            computed("resources_assigned", RESOURCES, "What running jobs hold");
    static final Attribute<Long> MAX_ARRAY_SIZE = settable(
            "max_array_size",
            AttributeType.integer(0, Integer.MAX_VALUE),
            "The most subjobs that an array may have; unset, 1,000,000");
    static final Attribute<Boolean> SOFT_MEM_ENABLE = settable(
            "soft_mem_enable",
            AttributeType.BOOLEAN,
            "Whether nodes book a job's soft_mem in place of its larger mem. A queue's overrides the server's; unset, False");

    private CommonAttributes() {}
}
