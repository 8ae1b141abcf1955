package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.computed;
import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.BOOLEAN;
import static org.partita.core.attribute.AttributeType.INTEGER;
import static org.partita.core.attribute.AttributeType.LIST;
import static org.partita.core.attribute.AttributeType.RESOURCES;
import static org.partita.core.attribute.AttributeType.TEXT;
import static org.partita.core.attribute.AttributeType.TIME;
import static org.partita.core.attribute.AttributeType.choice;
import static org.partita.core.attribute.AttributeType.integer;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.NodeAcl;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.PinnedFormat;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/**
 * An execution node, or a vnode of one.
 *
 * @param hardware absent until its mom first connects
 * @param up whether its mom is connected
 * @param stopped whether its mom was stopped on purpose, so that its jobs are known to be still running
 * @param changedAt when it last went up or down
 */
@JsonTypeName("Node")
public record Node(
        String name,
        Settings settings,
        @Nullable NodeHardware hardware,
        boolean up,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean stopped,
        long changedAt,
        PowerState power)
        implements ConfigObject {

    /** Whether jobs share the node. The job's place overrides the DEFAULT values, but not FORCE or IGNORE. */
    public enum Sharing {
        DEFAULT_SHARED,
        DEFAULT_EXCL,
        DEFAULT_EXCLHOST,
        FORCE_EXCL,
        FORCE_EXCLHOST,
        IGNORE_EXCL;

        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The single state under which the node's time is accounted. */
    @PinnedFormat("database/node-condition")
    public enum Condition {
        UP,
        ASLEEP,
        OFFLINE,
        DOWN;

        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final String FREE = "free";
    public static final String OFFLINE = "offline";

    public static final AttributeTable TABLE = new AttributeTable()
            .withoutEffect(
                    "current_aoe",
                    "current_eoe",
                    "in_multivnode_host",
                    "last_used_time",
                    "license",
                    "license_info",
                    "lictype",
                    "maintenance_jobs",
                    "pnames",
                    "Port",
                    "power_provisioning",
                    "provision_enable",
                    "topology_info",
                    "vnode_pool")
            .refusedUnlessOff(
                    "nodes have no limits on jobs; give the node a resource that jobs use up, or a queue with the limit",
                    "max_group_run",
                    "max_running",
                    "max_user_run")
            .refusedUnlessOff(
                    "any node takes jobs of several chunks; tie it to a queue with resources_max.nodect=1",
                    "no_multinode_jobs");

    public static final Attribute<String> MOM = TABLE.declare(computed("Mom", TEXT, "The mom that serves it"));
    public static final Attribute<String> VERSION = TABLE.declare(CommonAttributes.VERSION);
    public static final Attribute<String> NTYPE = TABLE.declare(computed("ntype", TEXT, "Always PBS"));
    public static final Attribute<String> STATE = TABLE.declare(settable(
                    "state",
                    new AttributeType<>(AttributeShape.TEXT, "free or offline", Node::parseState, Value::text),
                    "Set it to offline or free. It also shows busy, job-busy, job-exclusive, sleep, down and state-unknown")
            .withDefault(FREE)
            .setBy(Role.OPERATOR));
    public static final Attribute<List<String>> OFFLINE_BY = TABLE.declare(computed(
            "offline_by", LIST, "The hooks or failed starts that keep it offline, and why. Setting state clears it"));
    public static final Attribute<Long> PCPUS =
            TABLE.declare(computed("pcpus", INTEGER, "The CPUs that its machine has"));
    public static final Attribute<Long> SOCKETS =
            TABLE.declare(computed("sockets", INTEGER, "The sockets that its CPUs are in"));
    public static final Attribute<Long> CORES =
            TABLE.declare(computed("cores", INTEGER, "The cores that its CPUs are threads of"));
    public static final Attribute<String> CONTAINMENT =
            TABLE.declare(computed("containment", TEXT, "How its mom holds jobs to their requests"));
    public static final Attribute<Long> PRIORITY = TABLE.declare(
            settable("Priority", integer(-1024, 1023), "Nodes with a higher priority are filled first; unset, 0")
                    .setBy(Role.OPERATOR));
    public static final Attribute<List<String>> JOBS =
            TABLE.declare(computed("jobs", LIST, "A job/number for each CPU in use"));
    public static final Attribute<Resources> RESOURCES_AVAILABLE = TABLE.declare(
            settable("resources_available", RESOURCES, "What it offers. A value set here overrides what its mom found")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Resources> RESOURCES_ASSIGNED = TABLE.declare(CommonAttributes.RESOURCES_ASSIGNED);
    public static final Attribute<String> COMMENT = TABLE.declare(CommonAttributes.COMMENT);
    public static final Attribute<String> QUEUE = TABLE.declare(
            settable("queue", TEXT, "The only queue that may use it. That queue then uses no other nodes"));
    public static final Attribute<List<String>> RESERVATIONS =
            TABLE.declare(computed("resv", LIST, "The reservations that hold a part of it, now or later"));
    public static final Attribute<List<String>> LENT_TO =
            TABLE.declare(computed("lent_to", LIST, "The partitions whose jobs borrow it"));
    public static final Attribute<Boolean> RESV_ENABLE =
            TABLE.declare(settable("resv_enable", BOOLEAN, "Whether reservations may be placed on it")
                    .withDefault("True"));
    public static final Attribute<Boolean> POWEROFF_ELIGIBLE = TABLE.declare(settable(
            "poweroff_eligible",
            BOOLEAN,
            "Whether it sleeps, with its vnodes, after the server's power_idle_time; unset, False"));
    public static final Attribute<Sharing> SHARING =
            TABLE.declare(settable("sharing", choice(Sharing.class, Sharing::text), "Whether jobs share it")
                    .withDefault("default_shared"));
    public static final Attribute<Double> CHARGE_RATE = TABLE.declare(settable(
            "charge_rate",
            AttributeType.REAL.requiring("a number from 0 to 1000000", rate -> rate >= 0 && rate <= 1e6),
            "What its time counts for in budgets and fairshare; 0 makes it free; unset, 1"));
    public static final Attribute<String> PARTITION = TABLE.declare(CommonAttributes.PARTITION);
    public static final Attribute<List<String>> ACL_USERS = TABLE.declare(NodeAcl.USERS);
    public static final Attribute<List<String>> ACL_GROUPS = TABLE.declare(NodeAcl.GROUPS);
    public static final Attribute<List<String>> ACL_PROJECTS = TABLE.declare(NodeAcl.PROJECTS);
    public static final Attribute<Long> CHANGED_AT =
            TABLE.declare(computed("last_state_change_time", TIME, "When it last went up or down"));

    /** Creates a node whose mom has not connected yet. */
    public static Node neverConnected(String name, long now) {
        return new Node(name, Settings.NONE, null, false, false, now, PowerState.AWAKE);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.NODE;
    }

    @Override
    public Node with(Settings changed) {
        return new Node(name, changed, hardware, up, stopped, changedAt, power);
    }

    public Node with(PowerState changed) {
        return new Node(name, settings, hardware, up, stopped, changedAt, changed);
    }

    public Node connected(NodeHardware found, long now) {
        PowerState next = power.phase() == PowerState.Phase.FALLING_ASLEEP ? power : PowerState.AWAKE;
        return new Node(name, settings, found, true, false, up ? changedAt : now, next);
    }

    public Node disconnected(long now) {
        return new Node(name, settings, hardware, false, stopped, up ? now : changedAt, power);
    }

    public Node stoppedOnPurpose(long now) {
        return new Node(name, settings, hardware, false, true, up ? now : changedAt, power);
    }

    public boolean isOffline() {
        return settings.get(STATE).equals(OFFLINE) || settings.has(OFFLINE_BY);
    }

    public Condition condition() {
        if (power.isAsleep()) {
            return Condition.ASLEEP;
        }
        if (!up) {
            return Condition.DOWN;
        }
        return isOffline() ? Condition.OFFLINE : Condition.UP;
    }

    public boolean acceptsJobs() {
        return condition() == Condition.UP && !isOverloaded();
    }

    /** Whether its load is above its mom's $max_load. It stays in service, so that its reservations stay on it. */
    public boolean isOverloaded() {
        return condition() == Condition.UP && advice().busy() != null;
    }

    public NodeHardware.Advice advice() {
        return hardware == null || hardware.advice() == null ? NodeHardware.Advice.NONE : hardware.advice();
    }

    /** Whether the node accepts jobs, or would if it were powered on. Plans and reservations count on such nodes. */
    public boolean isInService() {
        return (up || power.isAsleep()) && !isOffline();
    }

    public String partition() {
        return settings.find(PARTITION).orElse(Partition.DEFAULT);
    }

    public Optional<String> queue() {
        return settings.find(QUEUE);
    }

    public double chargeRate() {
        return settings.find(CHARGE_RATE).orElse(1.0);
    }

    public long priority() {
        return settings.find(PRIORITY).orElse(0L);
    }

    public String host() {
        Value set = settings.resources(RESOURCES_AVAILABLE).get(BuiltInResources.HOST);
        if (set != null) {
            return set.text();
        }
        return hardware == null ? name : hardware.host();
    }

    /**
     * The node's resources_available: what an admin set, else what its mom found, but never more GPUs than are working.
     */
    public Resources available() {
        Map<String, Value> offered = new TreeMap<>();
        offered.put(BuiltInResources.HOST, new Text(host()));
        offered.put(BuiltInResources.VNODE, new Text(name));
        NodeHardware.DeviceCounts devices = hardware == null ? NodeHardware.DeviceCounts.NONE : hardware.equipment();
        if (hardware != null) {
            offered.put(BuiltInResources.ARCH, new Text(hardware.arch()));
            offered.put(BuiltInResources.NCPUS, new IntegerValue(hardware.ncpus()));
            offered.put(BuiltInResources.MEM, Size.kilobytesOf(hardware.memBytes()));
        }
        if (devices.gpus() > 0) {
            offered.put(NodeHardware.NGPUS, new IntegerValue(devices.gpus()));
        }
        offered.putAll(settings.resources(RESOURCES_AVAILABLE).values());
        if (devices.hasGpuDevices()
                && offered.get(NodeHardware.NGPUS) instanceof IntegerValue set
                && set.amount() > devices.gpus()) {
            offered.put(NodeHardware.NGPUS, new IntegerValue(devices.gpus()));
        }
        return new Resources(offered);
    }

    private static Value parseState(String text) {
        String state = text.strip().toLowerCase(Locale.ROOT);
        if (!state.equals(FREE) && !state.equals(OFFLINE)) {
            throw ErrorCode.BAD_NODE_STATE.because("expected free or offline");
        }
        return new Text(state);
    }
}
