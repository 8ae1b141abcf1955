package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.BOOLEAN;
import static org.partita.core.attribute.AttributeType.LIST;
import static org.partita.core.attribute.AttributeType.RESOURCES;
import static org.partita.core.attribute.AttributeType.SECONDS;
import static org.partita.core.attribute.AttributeType.choice;
import static org.partita.core.attribute.AttributeType.integer;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.limit.LimitAttributes;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.value.Resources;

/** An execution queue or a routing queue. */
@JsonTypeName("Queue")
public record Queue(String name, Settings settings) implements ConfigObject {
    /** Jobs run from execution queues, and pass through routing queues. */
    public enum Type {
        EXECUTION,
        ROUTE;

        public String text() {
            return this == EXECUTION ? "Execution" : "Route";
        }
    }

    public static final AttributeTable TABLE = new AttributeTable()
            .withoutEffect("alt_router", "checkpoint_min", "hasnodes", "require_cred", "route_retry_time")
            .refusedUnlessOff(
                    "Partita checks no Kerberos credentials; use acl_users or acl_groups", "require_cred_enable");

    public static final Attribute<Type> TYPE = TABLE.declare(
            settable("queue_type", choice(Type.class, Type::text), "Whether jobs run from it or pass through it"));
    public static final Attribute<Long> PRIORITY = TABLE.declare(settable(
                    "Priority",
                    integer(Integer.MIN_VALUE, Integer.MAX_VALUE),
                    "Jobs of queues with a higher priority go first; unset, 0")
            .setBy(Role.OPERATOR));
    public static final Attribute<Long> TOTAL_JOBS = TABLE.declare(CommonAttributes.TOTAL_JOBS);
    public static final Attribute<String> STATE_COUNT = TABLE.declare(CommonAttributes.STATE_COUNT);
    public static final Attribute<Boolean> FROM_ROUTE_ONLY =
            TABLE.declare(settable("from_route_only", BOOLEAN, "Whether it takes jobs only from routing queues"));
    public static final Attribute<Resources> RESOURCES_MAX = TABLE.declare(CommonAttributes.RESOURCES_MAX);
    public static final Attribute<Resources> RESOURCES_MIN = TABLE.declare(CommonAttributes.RESOURCES_MIN);
    public static final Attribute<Long> MAX_ARRAY_SIZE = TABLE.declare(CommonAttributes.MAX_ARRAY_SIZE);
    public static final Attribute<Resources> RESOURCES_DEFAULT = TABLE.declare(CommonAttributes.RESOURCES_DEFAULT);
    public static final Attribute<Resources> DEFAULT_CHUNK = TABLE.declare(CommonAttributes.DEFAULT_CHUNK);
    public static final Attribute<Resources> RESOURCES_AVAILABLE =
            TABLE.declare(settable("resources_available", RESOURCES, "The most that its running jobs may hold together")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Resources> RESOURCES_ASSIGNED = TABLE.declare(CommonAttributes.RESOURCES_ASSIGNED);
    public static final Attribute<Boolean> SOFT_MEM_ENABLE = TABLE.declare(CommonAttributes.SOFT_MEM_ENABLE);
    public static final Attribute<Boolean> RESV_ENABLE = TABLE.declare(settable(
            "resv_enable",
            BOOLEAN,
            "Whether it admits ordinary users' reservations; unset, unless another queue's jobs may preempt its own"));
    public static final Attribute<Long> KILL_DELAY = TABLE.declare(
            settable("kill_delay", SECONDS, "Seconds from SIGTERM to SIGKILL when a job is deleted; unset, 10"));
    public static final Attribute<List<String>> ROUTE_DESTINATIONS =
            TABLE.declare(settable("route_destinations", LIST, "The queues that a routing queue tries, in order"));
    public static final Attribute<Boolean> ROUTE_HELD_JOBS =
            TABLE.declare(settable("route_held_jobs", BOOLEAN, "Whether a routing queue passes held jobs on")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Boolean> ROUTE_WAITING_JOBS = TABLE.declare(
            settable("route_waiting_jobs", BOOLEAN, "Whether it passes jobs on before their Execution_Time")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Long> ROUTE_LIFETIME = TABLE.declare(settable(
                    "route_lifetime",
                    SECONDS,
                    "Seconds after which it deletes a job that no destination has room for; unset or 0, never")
            .setBy(Role.OPERATOR));
    public static final Attribute<Long> BACKFILL_DEPTH = TABLE.declare(PolicyAttributes.BACKFILL_DEPTH);
    public static final Attribute<List<String>> NODE_GROUP_KEY = TABLE.declare(PolicyAttributes.NODE_GROUP_KEY);

    static {
        TABLE.declareAll(LimitAttributes.all());
        TABLE.declareAll(AclKind.attributes(AclKind.GENERAL));
    }

    public static final Attribute<Boolean> ENABLED = TABLE.declare(
            settable("enabled", BOOLEAN, "Whether it takes new jobs").setBy(Role.OPERATOR));
    public static final Attribute<Boolean> STARTED =
            TABLE.declare(settable("started", BOOLEAN, "Whether its jobs may start or be routed")
                    .setBy(Role.OPERATOR));
    public static final Attribute<String> PARTITION = TABLE.declare(CommonAttributes.PARTITION);
    public static final Attribute<String> COMMENT = TABLE.declare(CommonAttributes.COMMENT);

    /** An admin cannot put a dot in a queue's name, so names with this prefix never collide with theirs. */
    private static final String COPY_PREFIX = "auto.";

    private static final long DEFAULT_KILL_DELAY_SECONDS = 10;

    @Override
    public ObjectKind kind() {
        return ObjectKind.QUEUE;
    }

    @Override
    public Queue with(Settings changed) {
        return new Queue(name, changed);
    }

    /** Returns the copy of this queue that auto_route creates in a partition. */
    public Queue autoRouteCopyFor(String partition) {
        return new Queue(
                COPY_PREFIX + partition,
                settings.with(PARTITION, partition).with(COMMENT, "A copy of " + name + ", made by auto_route"));
    }

    public boolean isAutoRouteCopy() {
        return isAutoRouteCopyName(name);
    }

    public static boolean isAutoRouteCopyName(String name) {
        return name.startsWith(COPY_PREFIX);
    }

    public boolean is(Type type) {
        return settings.find(TYPE).equals(Optional.of(type));
    }

    public boolean isEnabled() {
        return settings.isOn(ENABLED);
    }

    public boolean isStarted() {
        return settings.isOn(STARTED);
    }

    public long priority() {
        return settings.find(PRIORITY).orElse(0L);
    }

    /** The minimum that a job must request: this queue's resources_min, else the server's. */
    public Resources minResources(Server server) {
        return settings.resources(RESOURCES_MIN).withDefaults(server.settings().resources(Server.RESOURCES_MIN));
    }

    public long killDelaySeconds() {
        return settings.find(KILL_DELAY).orElse(DEFAULT_KILL_DELAY_SECONDS);
    }

    /** Whether this is an execution queue in one of the given partitions. */
    public boolean runsIn(Collection<String> partitions) {
        return partitions.contains(partition()) && !is(Type.ROUTE);
    }

    /** The queues that this one routes to, in order. */
    public List<String> destinations(Server server) {
        return settings.list(ROUTE_DESTINATIONS).stream().map(server::localName).toList();
    }

    public String partition() {
        return settings.find(PARTITION).orElse(Partition.DEFAULT);
    }
}
