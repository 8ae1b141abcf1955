package org.partita.core.cluster;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;
import org.partita.core.formula.Formula;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.JobSpec;
import org.partita.core.limit.LimitEntity;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;

/** A budget: an allowance of usage for each month, quarter or year. */
@JsonTypeName("Budget")
public record Budget(String name, Settings settings, CurrentPeriod term) implements ConfigObject {
    /**
     * The budget's current period. The server computes it, so that schedulers need neither the server's time zone nor
     * all its nodes.
     *
     * @param allowance what each user, group or project may spend in the period
     * @param recounting whether the period's spending has yet to be recomputed from history; until then, the budget
     *     counts as exhausted
     * @param projects the projects that an admin has named anywhere; present only on the budget that all other projects
     *     may fall under
     */
    public record CurrentPeriod(
            long start,
            long end,
            double allowance,
            boolean recounting,
            @Nullable SortedSet<String> projects) {
        public static final CurrentPeriod NONE = new CurrentPeriod(0, 0, 0, false, null);

        public CurrentPeriod recounting(boolean due) {
            return new CurrentPeriod(start, end, allowance, due, projects);
        }
    }

    /** How often the allowance is renewed. */
    public enum Period {
        MONTH(1),
        QUARTER(3),
        YEAR(12);

        private final int months;

        Period(int months) {
            this.months = months;
        }

        public ZonedDateTime startBefore(ZonedDateTime time) {
            return time.toLocalDate()
                    .withDayOfMonth(1)
                    .minusMonths((time.getMonthValue() - 1) % months)
                    .atStartOfDay(time.getZone());
        }

        public ZonedDateTime endAfter(ZonedDateTime time) {
            return startBefore(time).toLocalDate().plusMonths(months).atStartOfDay(time.getZone());
        }
    }

    /** What happens to a job that the budget cannot pay for. */
    public enum WhenSpent {
        WAIT,
        DEMOTE
    }

    public static final LimitEntity NO_PROJECT = new LimitEntity(LimitEntity.Type.PROJECT, JobSpec.DEFAULT_PROJECT);

    public static final AttributeTable TABLE = new AttributeTable();
    public static final Attribute<String> USER = entityAttribute("user");
    public static final Attribute<String> GROUP = entityAttribute("group");
    public static final Attribute<String> PROJECT = entityAttribute("project");
    public static final Attribute<List<String>> PROJECTS = TABLE.declare(
            Attribute.settable(
                    "projects",
                    AttributeType.LIST,
                    "With project=PBS_GENERIC, the site's projects. A name that no budget or acl_projects has counts as no project"));
    public static final Attribute<Formula> FORMULA = TABLE.declare(Attribute.settable(
                    "formula",
                    PolicyAttributes.FAIRSHARE_USAGE.type(),
                    "What a run costs, before its nodes' charge_rate")
            .withDefault("ncpus*walltime/3600"));
    public static final Attribute<Period> PERIOD = TABLE.declare(Attribute.settable(
                    "period",
                    AttributeType.choice(Period.class, Budget::lowerCase),
                    "How often it starts afresh, by the server's calendar")
            .withDefault("month"));
    public static final Attribute<Double> AMOUNT = TABLE.declare(Attribute.settable(
            "amount",
            AttributeType.REAL.requiring("a number of 0 or more", amount -> amount >= 0),
            "The allowance for a period"));
    public static final Attribute<Double> PERCENT = TABLE.declare(Attribute.settable(
            "percent",
            AttributeType.REAL.requiring("a number from 0 to 100", percent -> percent >= 0 && percent <= 100),
            "The allowance as a part of what the installed machine would cost for a whole period"));
    public static final Attribute<WhenSpent> WHEN_SPENT = TABLE.declare(Attribute.settable(
                    "when_spent",
                    AttributeType.choice(WhenSpent.class, Budget::lowerCase),
                    "Whether a job that it cannot pay for waits, or goes behind all others")
            .withDefault("wait"));
    public static final Attribute<Boolean> CHARGE_DRAIN = TABLE.declare(Attribute.settable(
                    "charge_drain",
                    AttributeType.BOOLEAN,
                    "Whether it pays for CPUs that are held idle for its top jobs")
            .withDefault("False"));
    public static final Attribute<Boolean> CHARGE_RESERVATIONS = TABLE.declare(Attribute.settable(
                    "charge_reservations",
                    AttributeType.BOOLEAN,
                    "Whether it pays for all the time of its holder's reservations, and not just for their jobs")
            .withDefault("True"));
    public static final Attribute<String> COMMENT = TABLE.declare(CommonAttributes.COMMENT);

    static {
        TABLE.declare(UnreadableMark.ATTRIBUTE);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.BUDGET;
    }

    @Override
    public Budget with(Settings changed) {
        return new Budget(name, changed, term);
    }

    public Budget with(CurrentPeriod changed) {
        return new Budget(name, settings, changed);
    }

    /** The user, group or project that the budget applies to. A validated budget names at most one. */
    public List<LimitEntity> entities() {
        return Stream.of(
                        settings.find(USER).map(user -> new LimitEntity(LimitEntity.Type.USER, user)),
                        settings.find(GROUP).map(group -> new LimitEntity(LimitEntity.Type.GROUP, group)),
                        settings.find(PROJECT).map(project -> new LimitEntity(LimitEntity.Type.PROJECT, project)))
                .flatMap(Optional::stream)
                .map(limitEntity ->
                        limitEntity.name().equalsIgnoreCase(LimitEntity.GENERIC) ? limitEntity.generic() : limitEntity)
                .toList();
    }

    /** Whether this budget can apply to jobs that have no project. */
    public boolean coversNoProject() {
        return entities().contains(NO_PROJECT) || entities().contains(NO_PROJECT.generic());
    }

    /**
     * Returns the entity to charge in place of the given one. Anyone can make up a project name, so a project that no
     * admin has named counts as no project.
     */
    public LimitEntity payer(LimitEntity limitEntity) {
        SortedSet<String> named = term.projects();
        return limitEntity.type() == LimitEntity.Type.PROJECT && named != null && !named.contains(limitEntity.name())
                ? NO_PROJECT
                : limitEntity;
    }

    /** Whether an amount or a percentage has been set. */
    public boolean isInForce() {
        return settings.has(AMOUNT) || settings.has(PERCENT);
    }

    public boolean blocksJobsWhenSpent() {
        return settings.get(WHEN_SPENT) == WhenSpent.WAIT;
    }

    /** The cost of holding the resources for the given time, assuming that every CPU is busy throughout. */
    public double price(ResourceCatalog catalog, Resources requested, ChargeBasis charge, double seconds) {
        return charge.price(settings.get(FORMULA), catalog, requested, seconds, charge.cpuSeconds(requested, seconds));
    }

    /** The cost of keeping CPUs idle. Idle time is not a run, so the formula's flat fee does not apply. */
    public double priceOfIdle(ResourceCatalog catalog, long cpus, double rate, double seconds) {
        Resources idle = Resources.NONE.with(BuiltInResources.NCPUS, new IntegerValue(cpus));
        return ChargeBasis.asRequested(rate)
                .priceOfTime(settings.get(FORMULA), catalog, idle, seconds, seconds * (double) cpus);
    }

    private static Attribute<String> entityAttribute(String kind) {
        return TABLE.declare(Attribute.settable(
                kind,
                AttributeType.TEXT,
                "The " + kind + " that it is for, or PBS_GENERIC for each that has none of its own"));
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
