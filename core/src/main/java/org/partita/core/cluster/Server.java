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
import org.partita.core.access.Gate;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.formula.Formula;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitAttributes;
import org.partita.core.mail.Mailing;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.BuiltIn;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Resources;

/** The cluster-wide settings. The name ends every job id. */
@JsonTypeName("Server")
public record Server(String name, Settings settings) implements Configured {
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
            .onlyOff("Partita checks no Kerberos realms; use acl_users or acl_hosts", "acl_krb_realm_enable");

    public static final Attribute<String> STATE =
            TABLE.declare(computed("server_state", TEXT, "Active while any scheduler is scheduling, else Idle"));
    public static final Attribute<String> HOST = TABLE.declare(computed("server_host", TEXT, "Where the server runs"));
    public static final Attribute<Boolean> SCHEDULING =
            TABLE.declare(settable("scheduling", BOOLEAN, "The default scheduler's attribute of this name")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Long> TOTAL_JOBS = TABLE.declare(Shared.TOTAL_JOBS);
    public static final Attribute<String> STATE_COUNT = TABLE.declare(Shared.STATE_COUNT);
    public static final Attribute<List<String>> MANAGERS = TABLE.declare(
            settable("managers", LIST, "Who may change anything: user@host, where host may start with *"));
    public static final Attribute<List<String>> OPERATORS =
            TABLE.declare(settable("operators", LIST, "Who may act on any job, and stop queues, nodes and scheduling"));
    public static final Attribute<List<String>> TOKEN_PROXIES = TABLE.declare(settable(
            "token_proxies",
            LIST,
            "On a cluster without TLS, the local accounts that may send other users' tokens, or * for all"));
    public static final Attribute<String> COMMENT = TABLE.declare(Shared.COMMENT);
    public static final Attribute<String> DEFAULT_QUEUE =
            TABLE.declare(settable("default_queue", TEXT, "The queue of jobs that name none"));

    static {
        TABLE.declareAll(Mailing.attributes());
    }

    public static final Attribute<String> DEFAULT_QSUB_ARGUMENTS = TABLE.declare(settable(
            "default_qsub_arguments",
            TEXT,
            "Options that qsub takes where the command line and the directives leave them open"));
    public static final Attribute<Boolean> RESV_ENABLE =
            TABLE.declare(settable("resv_enable", BOOLEAN, "Whether it takes new reservations")
                    .byDefault("True"));
    public static final Attribute<Boolean> QUERY_OTHER_JOBS =
            TABLE.declare(settable("query_other_jobs", BOOLEAN, "Whether users see each other's jobs")
                    .byDefault("True"));
    public static final Attribute<Boolean> PUBLIC_OVERVIEW = TABLE.declare(settable(
                    "public_overview",
                    BOOLEAN,
                    "Whether anyone who reaches the port sees the dashboard's overview, which names no job or user")
            .byDefault("False"));
    public static final Attribute<Resources> RESOURCES_AVAILABLE =
            TABLE.declare(settable("resources_available", RESOURCES, "The most that all running jobs may hold together")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Resources> RESOURCES_DEFAULT = TABLE.declare(Shared.RESOURCES_DEFAULT);
    public static final Attribute<Resources> DEFAULT_CHUNK = TABLE.declare(Shared.DEFAULT_CHUNK);
    public static final Attribute<Resources> RESOURCES_MAX = TABLE.declare(Shared.RESOURCES_MAX);
    public static final Attribute<Resources> RESOURCES_MIN = TABLE.declare(Shared.RESOURCES_MIN);
    public static final Attribute<Long> MAX_ARRAY_SIZE = TABLE.declare(Shared.MAX_ARRAY_SIZE);
    public static final Attribute<Resources> RESOURCES_ASSIGNED = TABLE.declare(Shared.RESOURCES_ASSIGNED);
    public static final Attribute<Long> SCHEDULER_ITERATION = TABLE.declare(
            settable("scheduler_iteration", Sched.ITERATION.type(), "The default scheduler's attribute of this name"));
    public static final Attribute<Long> NODE_FAIL_REQUEUE = TABLE.declare(settable(
                    "node_fail_requeue",
                    INTEGER,
                    "Seconds that a node may be down before its jobs are requeued or failed; 0 means never")
            .byDefault("310"));
    public static final Attribute<Long> BACKFILL_DEPTH = TABLE.declare(PolicyAttributes.BACKFILL_DEPTH);
    public static final Attribute<Formula> JOB_SORT_FORMULA = TABLE.declare(PolicyAttributes.JOB_SORT_FORMULA);
    public static final Attribute<Boolean> NODE_GROUP_ENABLE = TABLE.declare(PolicyAttributes.NODE_GROUP_ENABLE);
    public static final Attribute<List<String>> NODE_GROUP_KEY = TABLE.declare(PolicyAttributes.NODE_GROUP_KEY);
    public static final Attribute<Boolean> ELIGIBLE_TIME_ENABLE = TABLE.declare(settable(
                    "eligible_time_enable",
                    BOOLEAN,
                    "Whether jobs show their eligible_time. Formulas can use it either way")
            .byDefault("False"));
    public static final Attribute<List<String>> RELEASED_ON_SUSPEND = TABLE.declare(settable(
            "restrict_res_to_release_on_suspend",
            LIST,
            "The only resources that a suspended job gives back; unset, its CPUs"));

    /** A process that is stopped, or waits, uses none of these. It keeps whatever else it has. */
    private static final List<String> OF_CPUS = List.of(BuiltIn.NCPUS, BuiltIn.MPIPROCS, BuiltIn.NODECT);

    private static final List<String> MEMORY_AND_GPUS =
            List.of(BuiltIn.MEM, BuiltIn.SOFT_MEM, BuiltIn.VMEM, Hardware.NGPUS);

    public static final Attribute<Boolean> SOFT_MEM_ENABLE = TABLE.declare(Shared.SOFT_MEM_ENABLE);

    static {
        TABLE.declareAll(LimitAttributes.all());
        TABLE.declareAll(Gate.attributes(Gate.GENERAL));
        TABLE.declareAll(Gate.attributes(Gate.RESERVING));
        TABLE.declareAll(Lending.attributes());
        TABLE.declareAll(Automation.attributes());
        TABLE.declareAll(PowerSaving.attributes());
        TABLE.declare(RestoredCopy.MARK);
        TABLE.declare(UnreadableMark.MARK);
    }

    public static final Attribute<String> VERSION = TABLE.declare(Shared.VERSION);
    public static final Attribute<Boolean> HISTORY_ENABLE =
            TABLE.declare(settable("job_history_enable", BOOLEAN, "Whether finished jobs are kept")
                    .byDefault("True"));
    public static final Attribute<Long> HISTORY_DURATION = TABLE.declare(
            settable("job_history_duration", DURATION, "How long they are kept").byDefault("336:00:00"));
    public static final Attribute<Long> EVENT_DURATION = TABLE.declare(
            settable("event_history_duration", DURATION, "How long events are kept, for tracejob and the event stream")
                    .byDefault("720:00:00"));
    public static final Attribute<Long> ACCOUNTING_DURATION = TABLE.declare(settable(
            "accounting_duration",
            DURATION,
            "How long the records of runs and nodes are kept, for reports; unset, for ever"));

    @Override
    public Kind kind() {
        return Kind.SERVER;
    }

    @Override
    public Server with(Settings changed) {
        return new Server(name, changed);
    }

    public Mailing mailing() {
        return new Mailing(settings);
    }

    /** A destination without its @server, if that is this one. */
    public String localName(String destination) {
        return destination.replaceFirst("(?i)@" + Pattern.quote(name) + "([.:].*)?$", "");
    }

    public PowerSaving powerSaving() {
        return new PowerSaving(settings);
    }

    public Automation automation() {
        return new Automation(settings);
    }

    /** The resources that a run goes on holding if it is suspended. Its soft_mem goes with mem. */
    public List<String> keptOnSuspend(Run run) {
        return resourcesOf(run).filter(name -> !releases(name)).toList();
    }

    /** The same for a run that waits for other jobs. It is not frozen, so it can go on using its memory and GPUs. */
    public List<String> keptWhileWaiting(Run run) {
        return resourcesOf(run)
                .filter(name -> MEMORY_AND_GPUS.contains(name) || !(OF_CPUS.contains(name) || releases(name)))
                .toList();
    }

    private boolean releases(String resource) {
        return settings.find(RELEASED_ON_SUSPEND).filter(listed -> !listed.isEmpty()).orElse(OF_CPUS).stream()
                .anyMatch((resource.equals(BuiltIn.SOFT_MEM) ? BuiltIn.MEM : resource)::equalsIgnoreCase);
    }

    private static Stream<String> resourcesOf(Run run) {
        return run.pooled().orElse(Placement.takenBy(run.placement().parts())).values().keySet().stream();
    }
}
