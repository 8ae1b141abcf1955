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
import org.partita.core.limit.Holder;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;

/** An allowance for each month, quarter or year. */
@JsonTypeName("Budget")
public record Budget(String name, Settings settings, Term term) implements Configured {
    /**
     * The present period. The server works it out, so that schedulers need neither its time zone nor all its nodes.
     *
     * @param allowance what each holder may spend in it
     * @param recounting whether what was spent in it has yet to be worked out from history; until then, nothing is left
     * @param projects those that an admin has named anywhere; present if it is the budget that all others may fall under
     */
    public record Term(
            long start,
            long end,
            double allowance,
            boolean recounting,
            @Nullable SortedSet<String> projects) {
        public static final Term NONE = new Term(0, 0, 0, false, null);

        public Term recounting(boolean due) {
            return new Term(start, end, allowance, due, projects);
        }
    }

    /** How often it starts afresh. */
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

    /** What becomes of a job that it cannot pay for. */
    public enum WhenSpent {
        WAIT,
        DEMOTE
    }

    public static final Holder NO_PROJECT = new Holder(Holder.Type.PROJECT, JobSpec.DEFAULT_PROJECT);

    public static final AttributeTable TABLE = new AttributeTable();
    public static final Attribute<String> USER = holder("user");
    public static final Attribute<String> GROUP = holder("group");
    public static final Attribute<String> PROJECT = holder("project");
    public static final Attribute<List<String>> PROJECTS = TABLE.declare(
            Attribute.settable(
                    "projects",
                    AttributeType.LIST,
                    "With project=PBS_GENERIC, the site's projects. A name that no budget or acl_projects has counts as no project"));
    public static final Attribute<Formula> FORMULA = TABLE.declare(Attribute.settable(
                    "formula",
                    PolicyAttributes.FAIRSHARE_USAGE.type(),
                    "What a run costs, before its nodes' charge_rate")
            .byDefault("ncpus*walltime/3600"));
    public static final Attribute<Period> PERIOD = TABLE.declare(Attribute.settable(
                    "period",
                    AttributeType.choice(Period.class, Budget::lowerCase),
                    "How often it starts afresh, by the server's calendar")
            .byDefault("month"));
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
            .byDefault("wait"));
    public static final Attribute<Boolean> CHARGE_DRAIN = TABLE.declare(Attribute.settable(
                    "charge_drain",
                    AttributeType.BOOLEAN,
                    "Whether it pays for CPUs that are held idle for its top jobs")
            .byDefault("False"));
    public static final Attribute<Boolean> CHARGE_RESERVATIONS = TABLE.declare(Attribute.settable(
                    "charge_reservations",
                    AttributeType.BOOLEAN,
                    "Whether it pays for all the time of its holder's reservations, and not just for their jobs")
            .byDefault("True"));
    public static final Attribute<String> COMMENT = TABLE.declare(Shared.COMMENT);

    static {
        TABLE.declare(UnreadableMark.MARK);
    }

    @Override
    public Kind kind() {
        return Kind.BUDGET;
    }

    @Override
    public Budget with(Settings changed) {
        return new Budget(name, changed, term);
    }

    public Budget with(Term changed) {
        return new Budget(name, settings, changed);
    }

    /** Whom it is for. One that has passed its checks names at most one. */
    public List<Holder> holders() {
        return Stream.of(
                        settings.find(USER).map(user -> new Holder(Holder.Type.USER, user)),
                        settings.find(GROUP).map(group -> new Holder(Holder.Type.GROUP, group)),
                        settings.find(PROJECT).map(project -> new Holder(Holder.Type.PROJECT, project)))
                .flatMap(Optional::stream)
                .map(holder -> holder.name().equalsIgnoreCase(Holder.GENERIC) ? holder.generic() : holder)
                .toList();
    }

    /** Whether it can be the budget of the jobs that have no project. */
    public boolean coversNoProject() {
        return holders().contains(NO_PROJECT) || holders().contains(NO_PROJECT.generic());
    }

    /** Whom it charges in a holder's place. Anyone can make up a project, so one that no admin has named counts as none. */
    public Holder payer(Holder holder) {
        SortedSet<String> named = term.projects();
        return holder.type() == Holder.Type.PROJECT && named != null && !named.contains(holder.name())
                ? NO_PROJECT
                : holder;
    }

    /** Whether it has an allowance yet. */
    public boolean isInForce() {
        return settings.has(AMOUNT) || settings.has(PERCENT);
    }

    public boolean stopsJobs() {
        return settings.get(WHEN_SPENT) == WhenSpent.WAIT;
    }

    /** What some resources cost for some time if every CPU is busy throughout. */
    public double price(Catalog catalog, Resources asked, ChargeBasis charge, double seconds) {
        return charge.price(settings.get(FORMULA), catalog, asked, seconds, charge.cpuSeconds(asked, seconds));
    }

    /** What CPUs cost that are kept idle. They are no run, so they pay no flat fee. */
    public double priceOfIdle(Catalog catalog, long cpus, double rate, double seconds) {
        Resources idle = Resources.NONE.with(BuiltIn.NCPUS, new Count(cpus));
        return ChargeBasis.asAsked(rate)
                .priceOfTime(settings.get(FORMULA), catalog, idle, seconds, seconds * (double) cpus);
    }

    private static Attribute<String> holder(String kind) {
        return TABLE.declare(Attribute.settable(
                kind,
                AttributeType.TEXT,
                "The " + kind + " that it is for, or PBS_GENERIC for each that has none of its own"));
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
