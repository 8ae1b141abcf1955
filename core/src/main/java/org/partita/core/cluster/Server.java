package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.computed;
import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.BOOLEAN;
import static org.partita.core.attribute.AttributeType.DURATION;
import static org.partita.core.attribute.AttributeType.INTEGER;
import static org.partita.core.attribute.AttributeType.LIST;
import static org.partita.core.attribute.AttributeType.RESOURCES;
import static org.partita.core.attribute.AttributeType.TEXT;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.formula.Formula;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitAttributes;
import org.partita.core.mail.MailSettings;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Resources;

/** The cluster-wide settings. The server's name is the suffix of every job id. */
@JsonTypeName("Server")
public record Server(String name, Settings settings) implements ConfigObject {
    public static final AttributeTable TABLE = new AttributeTable()
            .withoutEffect(
                    "acl_host_moms_enable",
                    "acl_krb_realms",
                    "acl_krb_submit_realms",
                    "acl_roots",
                    "clear_topjob_estimates_enable",
                    "cred_renew_cache_period",
                    "cred_renew_enable",
                    "cred_renew_period",
                    "cred_renew_tool",
                    "default_node",
                    "default_qdel_arguments",
                    "est_start_time_freq",
                    "flatuid",
                    "FLicenses",
                    "job_requeue_timeout",
                    "jobscript_max_size",
                    "license_count",
                    "log_events",
                    "max_concurrent_provision",
                    "max_job_sequence_id",
                    "pbs_license_file_location",
                    "pbs_license_info",
                    "pbs_license_linger_time",
                    "pbs_license_max",
                    "pbs_license_min",
                    "power_provisioning",
                    "python_gc_min_interval",
                    "python_restart_max_hooks",
                    "python_restart_max_objects",
                    "python_restart_min_interval",
                    "resend_term_delay",
                    "reserve_retry_cutoff",
                    "reserve_retry_init",
                    "reserve_retry_time",
                    "resources_cost",
                    "resv_post_processing_time",
                    "rpp_highwater",
                    "rpp_max_pkt_check",
                    "rpp_retry",
                    "single_signon_password_enable",
                    "sync_mom_hookfiles_timeout",
                    "system_cost")
            .refusedUnlessOff("Partita checks no Kerberos realms; use acl_users or acl_hosts", "acl_krb_realm_enable");

    public static final Attribute<String> STATE =
            TABLE.declare(computed("server_state", TEXT, "Active while any scheduler is scheduling, else Idle"));
    public static final Attribute<String> HOST = TABLE.declare(computed("server_host", TEXT, "Where the server runs"));
    public static final Attribute<Boolean> SCHEDULING =
            TABLE.declare(settable("scheduling", BOOLEAN, "The default scheduler's attribute of this name")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Long> TOTAL_JOBS = TABLE.declare(CommonAttributes.TOTAL_JOBS);
    public static final Attribute<String> STATE_COUNT = TABLE.declare(CommonAttributes.STATE_COUNT);
    public static final Attribute<List<String>> MANAGERS = TABLE.declare(
            settable("managers", LIST, "Who may change anything: user@host, where host may start with *"));
    public static final Attribute<List<String>> OPERATORS =
            TABLE.declare(settable("operators", LIST, "Who may act on any job, and stop queues, nodes and scheduling"));
    public static final Attribute<List<String>> TOKEN_PROXIES = TABLE.declare(settable(
            "token_proxies",
            LIST,
            "On a cluster without TLS, the local accounts that may send other users' tokens, or * for all"));
    public static final Attribute<String> COMMENT = TABLE.declare(CommonAttributes.COMMENT);
    public static final Attribute<String> DEFAULT_QUEUE =
            TABLE.declare(settable("default_queue", TEXT, "The queue of jobs that name none"));

    static {
        TABLE.declareAll(MailSettings.attributes());
    }

    public static final Attribute<String> DEFAULT_QSUB_ARGUMENTS = TABLE.declare(settable(
            "default_qsub_arguments",
            TEXT,
            "Options that qsub takes where the command line and the directives leave them open"));
    public static final Attribute<Boolean> RESV_ENABLE =
            TABLE.declare(settable("resv_enable", BOOLEAN, "Whether it takes new reservations")
                    .withDefault("True"));
    public static final Attribute<Boolean> QUERY_OTHER_JOBS =
            TABLE.declare(settable("query_other_jobs", BOOLEAN, "Whether users see each other's jobs")
                    .withDefault("True"));
    public static final Attribute<Boolean> PUBLIC_OVERVIEW = TABLE.declare(settable(
                    "public_overview",
                    BOOLEAN,
                    "Whether anyone who reaches the port sees the dashboard's overview, which names no job or user")
            .withDefault("False"));
    public static final Attribute<Resources> RESOURCES_AVAILABLE =
            TABLE.declare(settable("resources_available", RESOURCES, "The most that all running jobs may hold together")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Resources> RESOURCES_DEFAULT = TABLE.declare(CommonAttributes.RESOURCES_DEFAULT);
    public static final Attribute<Resources> DEFAULT_CHUNK = TABLE.declare(CommonAttributes.DEFAULT_CHUNK);
    public static final Attribute<Resources> RESOURCES_MAX = TABLE.declare(CommonAttributes.RESOURCES_MAX);
    public static final Attribute<Resources> RESOURCES_MIN = TABLE.declare(CommonAttributes.RESOURCES_MIN);
    public static final Attribute<Long> MAX_ARRAY_SIZE = TABLE.declare(CommonAttributes.MAX_ARRAY_SIZE);
    public static final Attribute<Resources> RESOURCES_ASSIGNED = TABLE.declare(CommonAttributes.RESOURCES_ASSIGNED);
    public static final Attribute<Long> SCHEDULER_ITERATION = TABLE.declare(
            settable("scheduler_iteration", Sched.ITERATION.type(), "The default scheduler's attribute of this name"));
    public static final Attribute<Long> NODE_FAIL_REQUEUE = TABLE.declare(settable(
                    "node_fail_requeue",
                    INTEGER,
                    "Seconds that a node may be down before its jobs are requeued or failed; 0 means never")
            .withDefault("310"));
    public static final Attribute<Long> BACKFILL_DEPTH = TABLE.declare(PolicyAttributes.BACKFILL_DEPTH);
    public static final Attribute<Formula> JOB_SORT_FORMULA = TABLE.declare(PolicyAttributes.JOB_SORT_FORMULA);
    public static final Attribute<Boolean> NODE_GROUP_ENABLE = TABLE.declare(PolicyAttributes.NODE_GROUP_ENABLE);
    public static final Attribute<List<String>> NODE_GROUP_KEY = TABLE.declare(PolicyAttributes.NODE_GROUP_KEY);
    public static final Attribute<Boolean> ELIGIBLE_TIME_ENABLE = TABLE.declare(settable(
                    "eligible_time_enable",
                    BOOLEAN,
                    "Whether jobs show their eligible_time. Formulas can use it either way")
            .withDefault("False"));
    public static final Attribute<List<String>> RELEASED_ON_SUSPEND = TABLE.declare(settable(
            "restrict_res_to_release_on_suspend",
            LIST,
            "The only resources that a suspended job gives back; unset, its CPUs"));

    /** A job that is suspended or waiting uses none of these resources. It keeps all its others. */
    private static final List<String> CPU_RESOURCES =
            List.of(BuiltInResources.NCPUS, BuiltInResources.MPIPROCS, BuiltInResources.NODECT);

    private static final List<String> MEMORY_AND_GPUS =
            List.of(BuiltInResources.MEM, BuiltInResources.SOFT_MEM, BuiltInResources.VMEM, NodeHardware.NGPUS);

    public static final Attribute<Boolean> SOFT_MEM_ENABLE = TABLE.declare(CommonAttributes.SOFT_MEM_ENABLE);

    static {
        TABLE.declareAll(LimitAttributes.all());
        TABLE.declareAll(AclKind.attributes(AclKind.GENERAL));
        TABLE.declareAll(AclKind.attributes(AclKind.FOR_RESERVATIONS));
        TABLE.declareAll(LendingSettings.attributes());
        TABLE.declareAll(AutomationSettings.attributes());
        TABLE.declareAll(PowerSavingSettings.attributes());
        TABLE.declare(RestoredCopy.ATTRIBUTE);
        TABLE.declare(UnreadableMark.ATTRIBUTE);
    }

    public static final Attribute<String> VERSION = TABLE.declare(CommonAttributes.VERSION);
    public static final Attribute<Boolean> HISTORY_ENABLE =
            TABLE.declare(settable("job_history_enable", BOOLEAN, "Whether finished jobs are kept")
                    .withDefault("True"));
    public static final Attribute<Long> HISTORY_DURATION = TABLE.declare(
            settable("job_history_duration", DURATION, "How long they are kept").withDefault("336:00:00"));
    public static final Attribute<Long> EVENT_DURATION = TABLE.declare(
            settable("event_history_duration", DURATION, "How long events are kept, for tracejob and the event stream")
                    .withDefault("720:00:00"));
    public static final Attribute<Long> ACCOUNTING_DURATION = TABLE.declare(settable(
            "accounting_duration",
            DURATION,
            "How long the records of runs and nodes are kept, for reports; unset, for ever"));

    @Override
    public ObjectKind kind() {
        return ObjectKind.SERVER;
    }

    @Override
    public Server with(Settings changed) {
        return new Server(name, changed);
    }

    public MailSettings mailSettings() {
        return new MailSettings(settings);
    }

    /** Strips the @server suffix from a destination if it names this server. */
    public String localName(String destination) {
        return destination.replaceFirst("(?i)@" + Pattern.quote(name) + "([.:].*)?$", "");
    }

    public PowerSavingSettings powerSavingSettings() {
        return new PowerSavingSettings(settings);
    }

    public AutomationSettings automationSettings() {
        return new AutomationSettings(settings);
    }

    /** The resources that a run keeps while it is suspended. soft_mem is kept or released together with mem. */
    public List<String> keptOnSuspend(Run run) {
        return resourcesOf(run).filter(name -> !isReleasedOnSuspend(name)).toList();
    }

    /**
     * The resources that a run keeps while it waits for other jobs. Its processes are not frozen, so it can go on using
     * its memory and GPUs.
     */
    public List<String> keptWhileWaiting(Run run) {
        return resourcesOf(run)
                .filter(name ->
                        MEMORY_AND_GPUS.contains(name) || !(CPU_RESOURCES.contains(name) || isReleasedOnSuspend(name)))
                .toList();
    }

    private boolean isReleasedOnSuspend(String resource) {
        return settings.find(RELEASED_ON_SUSPEND).filter(listed -> !listed.isEmpty()).orElse(CPU_RESOURCES).stream()
                .anyMatch(
                        (resource.equals(BuiltInResources.SOFT_MEM) ? BuiltInResources.MEM : resource)
                                ::equalsIgnoreCase);
    }

    private static Stream<String> resourcesOf(Run run) {
        return run.pooled().withDefaults(Placement.takenBy(run.placement().parts())).values().keySet().stream();
    }
}
