package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.computed;
import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.BOOLEAN;
import static org.partita.core.attribute.AttributeType.DURATION;
import static org.partita.core.attribute.AttributeType.LIST;
import static org.partita.core.attribute.AttributeType.SECONDS;
import static org.partita.core.attribute.AttributeType.TEXT;
import static org.partita.core.attribute.AttributeType.matching;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.partita.core.access.Acl;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.SchedPrivImport;
import org.partita.core.value.Resources;

/**
 * A scheduler's configuration. Whether its process is running is not stored.
 *
 * @param duty the scheduler's role
 * @param heapBytes the heap size of its latest process; 0 until one has reported it
 */
@JsonTypeName("Sched")
public record Sched(
        String name,
        Settings settings,
        SchedPrivImport lastImport,
        SchedulerRole duty,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long heapBytes)
        implements ConfigObject {
    public static final String DEFAULT = "default";

    public static final AttributeTable TABLE = new AttributeTable()
            .withoutEffect(
                    "attr_update_period",
                    "job_run_wait",
                    "log_events",
                    "opt_backfill_fuzzy",
                    "pbs_version",
                    "sched_port",
                    "sched_user",
                    "throughput_mode");

    private static final AttributeType<String> DIRECTORY = matching("an absolute path", "/.*");

    public static final Attribute<String> HOST = TABLE.declare(
            settable("sched_host", TEXT, "Where it runs. The server starts it unless this names another host"));
    public static final Attribute<Long> CYCLE_LENGTH = TABLE.declare(settable(
                    "sched_cycle_length",
                    DURATION.requiring("a duration of at least one second", seconds -> seconds > 0),
                    "The longest that one pass may take")
            .withDefault("00:20:00"));
    public static final Attribute<List<String>> PARTITIONS =
            TABLE.declare(settable("partition", LIST, "The partitions it serves"));
    public static final Attribute<String> PRIV =
            TABLE.declare(settable("sched_priv", DIRECTORY, "Its own directory; unset, sched_priv_NAME in the home"));
    public static final Attribute<String> LOG =
            TABLE.declare(settable("sched_log", DIRECTORY, "Its log directory; unset, sched_logs_NAME in the home"));
    public static final Attribute<Boolean> SCHEDULING =
            TABLE.declare(settable("scheduling", BOOLEAN, "Whether it starts jobs")
                    .withDefault("False")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Long> ITERATION = TABLE.declare(settable(
                    "scheduler_iteration",
                    SECONDS.requiring("at least one second", seconds -> seconds > 0),
                    "The most seconds between passes. Any change also starts one")
            .withDefault("600"));
    public static final Attribute<Boolean> RESV_ENABLE =
            TABLE.declare(settable("resv_enable", BOOLEAN, "Whether it takes new reservations")
                    .withDefault("True"));
    public static final Attribute<Long> MAX_RESV = TABLE.declare(settable(
            "max_resv",
            AttributeType.integer(0, Integer.MAX_VALUE),
            "The most reservations that it has, running or to come"));
    public static final Attribute<Resources> MAX_RESV_RES = TABLE.declare(settable(
            "max_resv_res", AttributeType.RESOURCES, "The most that its reservations hold together at any one time"));
    public static final Attribute<List<String>> ACL_RESV_USERS =
            TABLE.declare(settable("acl_resv_users", Acl.USERS, "If set, it takes only these users' reservations"));
    public static final Attribute<String> STATE =
            TABLE.declare(computed("state", TEXT, "idle while connected, else down"));
    public static final Attribute<String> DEPUTY_OF = TABLE.declare(computed(
            "deputy_of", TEXT, "If it was started on demand, the scheduler whose policy and fairshare it shares"));
    public static final Attribute<List<String>> QUEUES =
            TABLE.declare(computed("queues", LIST, "The queues that it has taken over from the default scheduler"));
    public static final Attribute<String> COMMENT = TABLE.declare(CommonAttributes.COMMENT);
    public static final Attribute<String> IMPORT_WARNINGS = TABLE.declare(computed(
            "import_warnings", TEXT, "The lines of its sched_config that have no effect, or override another"));

    static {
        TABLE.declareAll(PolicyAttributes.TABLE.all());
    }

    /** The attributes, apart from the policy, that affect only the partitions that the scheduler serves. */
    public static final List<Attribute<?>> PARTITION_SCOPED_ATTRIBUTES =
            List.of(SCHEDULING, RESV_ENABLE, MAX_RESV, MAX_RESV_RES, ACL_RESV_USERS);

    public Sched(String name, Settings settings, SchedPrivImport lastImport, SchedulerRole duty) {
        this(name, settings, lastImport, duty, 0);
    }

    public Sched(String name, Settings settings) {
        this(name, settings, SchedPrivImport.NONE, new SchedulerRole.Regular(List.of()));
    }

    /** Whether any scheduler could have this name. An automatic scheduler's name is longer than its partition's. */
    public static boolean isValidName(String name) {
        return name.matches("\\w[\\w.-]{0,127}");
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.SCHED;
    }

    @Override
    public Sched with(Settings changed) {
        return new Sched(name, changed, lastImport, duty, heapBytes);
    }

    public Sched with(SchedPrivImport changed) {
        return new Sched(name, settings, changed, duty, heapBytes);
    }

    public Sched with(SchedulerRole changed) {
        return new Sched(name, settings, lastImport, changed, heapBytes);
    }

    public Sched withHeap(long bytes) {
        return new Sched(name, settings, lastImport, duty, bytes);
    }

    /**
     * Whether the server created this scheduler on demand, to do some of the default scheduler's work under the same
     * policy.
     */
    public boolean isAutomatic() {
        return !(duty instanceof SchedulerRole.Regular);
    }

    /** The name of the scheduler whose fairshare tree this one reads and charges. */
    public String fairshareTreeName() {
        return isAutomatic() ? DEFAULT : name;
    }

    /** The queues that this scheduler has taken over from the default scheduler. */
    public List<String> splitQueues() {
        return duty instanceof SchedulerRole.AutoForQueues autoForQueues ? autoForQueues.queues() : List.of();
    }

    public boolean isDefault() {
        return name.equals(DEFAULT);
    }

    public boolean isScheduling() {
        return settings.get(SCHEDULING);
    }

    /** An error in the sched_priv files hides the admin's own comment, which shows again once the files are fixed. */
    public Optional<String> comment() {
        return Optional.ofNullable(lastImport.fault()).or(() -> settings.find(COMMENT));
    }

    public List<String> partitions() {
        return isDefault() || duty instanceof SchedulerRole.AutoForQueues
                ? List.of(Partition.DEFAULT)
                : settings.list(PARTITIONS);
    }

    public boolean serves(Queue queue) {
        return queue.runsIn(partitions()) && duty.covers(queue.name());
    }

    public Path privDirectory(Path home) {
        return home.resolve(settings.find(PRIV).orElse("sched_priv" + suffix())).normalize();
    }

    public Path logDirectory(Path home) {
        return home.resolve(settings.find(LOG).orElse("sched_logs" + suffix())).normalize();
    }

    private String suffix() {
        return isDefault() ? "" : "_" + name;
    }
}
