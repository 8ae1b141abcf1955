package org.partita.core.policy;

import static org.partita.core.attribute.AttributeType.BOOLEAN;
import static org.partita.core.attribute.AttributeType.DURATION;
import static org.partita.core.attribute.AttributeType.INTEGER;
import static org.partita.core.attribute.AttributeType.LIST;
import static org.partita.core.attribute.AttributeType.REAL;
import static org.partita.core.attribute.AttributeType.SECONDS;
import static org.partita.core.attribute.AttributeType.TEXT;
import static org.partita.core.attribute.AttributeType.choice;
import static org.partita.core.attribute.AttributeType.integer;
import static org.partita.core.attribute.AttributeType.parsed;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;
import org.partita.core.formula.Formula;

/** The attributes of a scheduler that make up its policy. Each is also a key of sched_config. */
public final class PolicyAttributes {
    /** How jobs are ordered when the admin's own rules leave them tied. */
    public enum OrderPolicy {
        STANDARD,
        RESPONSIVE
    }

    /** The order in which jobs are tried once the top jobs are planned. */
    public enum BackfillOrder {
        PRIORITY,
        SHORTEST
    }

    /** Which of two otherwise equal victims is preempted first. */
    public enum VictimOrder {
        MIN_TIME_SINCE_START,
        MAX_TIME_SINCE_START
    }

    public static final AttributeTable TABLE = new AttributeTable();

    private static final AttributeType<PrimeTimeSetting<Boolean>> TIMED_BOOLEAN = PrimeTimeSetting.single(BOOLEAN);
    private static final AttributeType<Long> POSITIVE_DURATION =
            DURATION.requiring("a duration of at least one second", seconds -> seconds > 0);

    public static final Attribute<OrderPolicy> POLICY = declare(
            "policy",
            lowerCaseChoice(OrderPolicy.class),
            "standard",
            "standard takes jobs as submitted; responsive favours those that are small and likely to be short");
    public static final Attribute<Long> RESPONSIVE_MAX_WAIT = declare(
            "responsive_max_wait",
            POSITIVE_DURATION,
            "54:00:00",
            "Under policy=responsive, jobs that have waited this long go first, oldest first");
    public static final Attribute<PrimeTimeSetting<Boolean>> BY_QUEUE =
            declare("by_queue", TIMED_BOOLEAN, "True", "Whether jobs of queues with a higher Priority go first");
    public static final Attribute<PrimeTimeSetting<Boolean>> ROUND_ROBIN =
            declare("round_robin", TIMED_BOOLEAN, "False", "Whether queues of equal Priority take turns");
    public static final Attribute<PrimeTimeSetting<Boolean>> INTERLEAVE_ARRAYS = declare(
            "interleave_arrays",
            TIMED_BOOLEAN,
            "False",
            "Whether an array goes behind the jobs of equal priority each time that it starts a subjob");
    public static final Attribute<Formula> JOB_SORT_FORMULA = declare(
            "job_sort_formula", formula(), "Jobs with a higher value go first. A scheduler's goes before the server's");
    public static final Attribute<Double> FORMULA_THRESHOLD =
            declare("job_sort_formula_threshold", REAL, "A job whose value is at or below this does not start");
    public static final Attribute<PrimeTimeSetting<SortKey>> JOB_SORT_KEY = declare(
            "job_sort_key",
            PrimeTimeSetting.list("list of NAME HIGH|LOW", SortKey::parseJobKey, SortKey::text),
            "Orders jobs by resources, job_priority, fairshare_perc or preempt_priority");

    public static final Attribute<PrimeTimeSetting<Boolean>> STRICT_ORDERING = declare(
            "strict_ordering",
            TIMED_BOOLEAN,
            "True",
            "Whether blocked jobs become top jobs, which no later job may delay");
    public static final Attribute<Long> BACKFILL_DEPTH = declare(
            "backfill_depth",
            integer(0, 100_000),
            "How many top jobs are planned; at 0, nothing passes a blocked job. The queue's, else the scheduler's, else the server's, else 1");
    public static final Attribute<BackfillOrder> BACKFILL_ORDER = declare(
            "backfill_order",
            lowerCaseChoice(BackfillOrder.class),
            "priority",
            "The order in which the jobs behind the top jobs are tried");

    public static final Attribute<PrimeTimeSetting<Boolean>> FAIR_SHARE =
            declare("fair_share", TIMED_BOOLEAN, "False", "Whether those who have used less of their share go first");
    public static final Attribute<FairshareEntity> FAIRSHARE_ENTITY = declare(
            "fairshare_entity",
            choice(FairshareEntity.class, FairshareEntity::text),
            "euser",
            "What usage is counted by");
    public static final Attribute<Formula> FAIRSHARE_USAGE =
            declare("fairshare_usage_res", formula(), "ncpus*walltime", "What a run is charged");
    public static final Attribute<Long> DECAY_TIME =
            declare("fairshare_decay_time", POSITIVE_DURATION, "24:00:00", "How often usage decays");
    public static final Attribute<Double> DECAY_FACTOR = declare(
            "fairshare_decay_factor",
            REAL.requiring("a number between 0 and 1", factor -> factor > 0 && factor < 1),
            "0.5",
            "What each decay multiplies usage by");
    public static final Attribute<Long> UNKNOWN_SHARES = declare(
            "unknown_shares",
            integer(0, 999_999_999),
            "10",
            "The shares of the group that holds everyone whom the tree does not name");
    public static final Attribute<Boolean> ENFORCE_NO_SHARES = declare(
            "fairshare_enforce_no_shares",
            BOOLEAN,
            "True",
            "Whether, under fair_share, the jobs of someone with no share never run");
    public static final Attribute<FairshareTreeSpec> RESOURCE_GROUP = declare(
            "resource_group",
            PolicyLineParser.attributeType(
                    "list of NAME ID PARENT SHARES", FairshareTreeSpec::parse, FairshareTreeSpec::lines),
            "The fairshare tree: the lines of the file of this name");

    public static final Attribute<List<String>> RESOURCES =
            declare("resources", LIST, "If set, only these custom resources are scheduled");
    public static final Attribute<PrimeTimeSetting<SortKey>> NODE_SORT_KEY = declare(
            "node_sort_key",
            PrimeTimeSetting.list(
                    "list of NAME HIGH|LOW [total|assigned|unused]", SortKey::parseNodeKey, SortKey::text),
            "sort_priority HIGH",
            "The order in which nodes are filled: by resources, sort_priority or last_used_time");
    public static final Attribute<Boolean> NODE_GROUP_ENABLE = declare(
            "node_group_enable",
            BOOLEAN,
            "Whether node_group_key applies. The scheduler's, else the server's, else False");
    public static final Attribute<List<String>> NODE_GROUP_KEY = declare(
            "node_group_key",
            LIST,
            "The resources whose values divide nodes into placement sets. The queue's, else the scheduler's, else the server's");
    public static final Attribute<Boolean> DO_NOT_SPAN_PSETS = declare(
            "do_not_span_psets", BOOLEAN, "False", "Whether a job that fits in no one placement set never runs");
    public static final Attribute<Boolean> ONLY_EXPLICIT_PSETS = declare(
            "only_explicit_psets", BOOLEAN, "False", "Whether the nodes that lack a value form no placement set");
    public static final Attribute<List<DynamicResource>> SERVER_DYN_RES = declare(
            "server_dyn_res",
            AttributeType.parsedList(
                    "list of RESOURCE !PROGRAM",
                    items -> items.stream().map(DynamicResource::parse).toList(),
                    resources -> resources.stream().map(DynamicResource::text).toList()),
            "Programs that print how much of a resource is free");
    public static final Attribute<Long> SERVER_DYN_RES_ALARM = declare(
            "server_dyn_res_alarm",
            SECONDS,
            "30",
            "Seconds after which such a program is killed and its resource counts as 0; 0 means never");
    public static final Attribute<Long> SERVER_DYN_RES_INTERVAL = declare(
            "server_dyn_res_interval",
            SECONDS.requiring("at least one second", seconds -> seconds > 0),
            "5",
            "Seconds between runs of such a program while jobs wait for its resource, and that a new job has to take its part");

    public static final Attribute<PrimeTime> HOLIDAYS = declare(
            "holidays",
            PolicyLineParser.attributeType("list of lines", PrimeTime::parse, PrimeTime::lines),
            "When it is prime time: the lines of the file of this name");
    public static final Attribute<String> PRIME_PREFIX =
            declare("primetime_prefix", TEXT, "p_", "Queues whose names begin so start jobs only in prime time");
    public static final Attribute<String> NON_PRIME_PREFIX =
            declare("nonprimetime_prefix", TEXT, "np_", "Queues whose names begin so start jobs only outside it");
    public static final Attribute<PrimeTimeSetting<Boolean>> BACKFILL_PRIME = declare(
            "backfill_prime", TIMED_BOOLEAN, "False", "Whether a job must end before prime time next begins or ends");
    public static final Attribute<PrimeTimeSetting<Long>> PRIME_SPILL = declare(
            "prime_spill",
            PrimeTimeSetting.single(DURATION),
            "00:00:00",
            "How far a job may then run into the time that follows");
    public static final Attribute<Boolean> PRIME_EXEMPT = declare(
            "prime_exempt_anytime_queues",
            BOOLEAN,
            "False",
            "Whether backfill_prime spares the queues that have neither prefix");
    public static final Attribute<DedicatedTime> DEDICATED_TIME = declare(
            "dedicated_time",
            PolicyLineParser.attributeType(
                    "list of MM/DD/YYYY HH:MM MM/DD/YYYY HH:MM", DedicatedTime::parse, DedicatedTime::lines),
            "When only dedicated queues run: the lines of the file of this name");
    public static final Attribute<String> DEDICATED_PREFIX =
            declare("dedicated_prefix", TEXT, "ded", "Queues whose names begin so are dedicated");

    public static final Attribute<PrimeTimeSetting<Boolean>> PREEMPTIVE = declare(
            "preemptive_sched",
            TIMED_BOOLEAN,
            "True",
            "Whether jobs of a higher level go first and preempt those of a lower");
    public static final Attribute<Long> PREEMPT_QUEUE_PRIO =
            declare("preempt_queue_prio", INTEGER, "150", "The least Priority of an express queue");
    public static final Attribute<PreemptLevels> PREEMPT_PRIO = declare(
            "preempt_prio",
            parsed("levels", PreemptLevels::parse, PreemptLevels::text),
            "express_queue, normal_jobs",
            "The levels, highest first: normal_jobs, or some of express_queue, fairshare, queue_softlimits and server_softlimits joined by +");
    public static final Attribute<PreemptOrder> PREEMPT_ORDER = declare(
            "preempt_order",
            parsed("methods", PreemptOrder::parse, PreemptOrder::text),
            "SCR",
            "How to preempt: the first that suits of Suspend, Requeue and Delete. C is skipped");
    public static final Attribute<VictimOrder> PREEMPT_SORT = declare(
            "preempt_sort",
            lowerCaseChoice(VictimOrder.class),
            "min_time_since_start",
            "Which of equal victims is taken");
    public static final Attribute<Boolean> ENFORCE_RESUMPTION = declare(
            "sched_preempt_enforce_resumption",
            BOOLEAN,
            "True",
            "Whether every suspended job is a top job, whatever backfill_depth says");

    /**
     * The defaults of the attributes that a scheduler inherits from the server. They apply only where neither has a
     * value.
     */
    public static final Settings INHERITED_DEFAULTS =
            Settings.NONE.with(BACKFILL_DEPTH, "1").with(NODE_GROUP_ENABLE, "False");

    private PolicyAttributes() {}

    private static <E extends Enum<E>> AttributeType<E> lowerCaseChoice(Class<E> type) {
        return choice(type, constant -> constant.name().toLowerCase(Locale.ROOT));
    }

    private static <T> Attribute<T> declare(String name, AttributeType<T> type, String help) {
        return TABLE.declare(Attribute.settable(name, type, help));
    }

    private static <T> Attribute<T> declare(String name, AttributeType<T> type, String fallback, String help) {
        return TABLE.declare(Attribute.settable(name, type, help).withDefault(fallback));
    }

    /** The usage formula is read at each run's end, so the type keeps the last one that it has parsed. */
    private static AttributeType<Formula> formula() {
        AtomicReference<Map.Entry<String, Formula>> last = new AtomicReference<>();
        Function<String, Formula> parse = text -> last.updateAndGet(known ->
                        known != null && known.getKey().equals(text) ? known : Map.entry(text, Formula.parse(text)))
                .getValue();
        return parsed("formula", parse, Formula::text);
    }
}
