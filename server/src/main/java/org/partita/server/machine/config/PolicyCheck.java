package org.partita.server.machine.config;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.access.Acl;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.attribute.Shape;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.limit.Family;
import org.partita.core.limit.LimitAttributes;
import org.partita.core.mention.Mention;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;

/** Checks the policy, limits and access lists of an object, and warns when a change leaves one without effect. */
public final class PolicyCheck {
    private final ClusterState state;
    private final Configured object;
    private final Settings settings;
    private final Settings server;

    private PolicyCheck(ClusterState state, Configured object) {
        this.state = state;
        this.object = object;
        settings = object.settings();
        server = object instanceof Server ? settings : state.server().settings();
    }

    /** For the server, a queue or a scheduler. Returns the warnings that are new. */
    static List<String> of(ClusterState state, Configured before, Configured after) {
        Mention.checkAll(after, state.catalog());
        LimitAttributes.all().stream()
                .filter(limit -> limit.shape() == Shape.RESOURCES)
                .forEach(limit -> checkAmounts(limit, after.settings()));
        List<String> known = warningsOf(state, before);
        return new PolicyCheck(state, after)
                .warnings()
                .filter(warning -> !known.contains(warning))
                .toList();
    }

    /** All the warnings that the server, a queue or a scheduler deserves as it is. */
    public static List<String> warningsOf(ClusterState state, Configured object) {
        return new PolicyCheck(state, object).warnings().toList();
    }

    private static void checkAmounts(Attribute<?> limit, Settings settings) {
        settings.resources(limit).values().forEach((name, most) -> {
            if (!(most instanceof Quantity quantity) || quantity.amount() < 0) {
                throw ErrorCode.BAD_VALUE.because(limit.name() + "." + name + " needs an amount of 0 or more");
            }
        });
    }

    private Stream<String> warnings() {
        return Stream.of(
                        LimitAttributes.all().stream().filter(settings::has).flatMap(this::ofLimit),
                        Stream.of(Gate.values())
                                .filter(gate -> !(object instanceof Sched))
                                .flatMap(this::ofGate),
                        Stream.concat(
                                        Stream.of(Gate.values()).map(Gate::list),
                                        Stream.of(Server.MANAGERS, Server.OPERATORS))
                                .flatMap(this::ofDomains),
                        ofThreshold(),
                        ofStarving(),
                        ofPlacementSets(),
                        ofScheduledResources())
                .flatMap(warnings -> warnings);
    }

    private Stream<String> ofLimit(Attribute<?> limit) {
        if (object instanceof Queue queue
                && queue.is(Queue.Type.ROUTE)
                && Stream.of(Family.RUN, Family.RUN_SOFT)
                        .flatMap(LimitAttributes::of)
                        .anyMatch(run -> run.name().equals(limit.name()))) {
            return Stream.of(limit.name() + " has no effect on a routing queue, where no job runs");
        }
        return settings.resources(limit).values().keySet().stream()
                .filter(name -> state.catalog().is(name, def -> def.isHostLevel() && !def.isPooled()))
                .map(name -> limit.name() + "." + name + " counts nothing in a select until " + name
                        + " has the flag n, f or q");
    }

    private Stream<String> ofGate(Gate gate) {
        String list = gate.list().name();
        String enable = gate.enable().name();
        return gate.isEnabled(settings)
                ? when(!settings.has(gate.list()), enable + " admits nobody until " + list + " is set")
                : when(settings.has(gate.list()), list + " has no effect until " + enable + " is True");
    }

    private Stream<String> ofDomains(Attribute<List<String>> list) {
        return settings.list(list).stream()
                .filter(Acl::needsDomain)
                .map(entry -> entry + " in " + list.name()
                        + " matches no command, since hosts give their names without a domain");
    }

    private Stream<String> ofThreshold() {
        Attribute<?> formula = PolicyAttributes.JOB_SORT_FORMULA;
        return when(
                settings.has(PolicyAttributes.FORMULA_THRESHOLD) && !settings.has(formula) && !server.has(formula),
                "job_sort_formula_threshold has no effect until job_sort_formula is set");
    }

    private Stream<String> ofStarving() {
        return when(
                settings.find(PolicyAttributes.PREEMPT_PRIO)
                        .filter(levels -> levels.uses(PreemptLevels.Trait.STARVING_JOBS))
                        .isPresent(),
                "starving_jobs in preempt_prio has no effect in Partita (see strict_ordering)");
    }

    private Stream<String> ofPlacementSets() {
        Attribute<Boolean> enable = PolicyAttributes.NODE_GROUP_ENABLE;
        Stream<Settings> scheds = object instanceof Sched
                ? Stream.of(settings)
                : state.scheds()
                        .filter(sched -> !(object instanceof Queue queue) || sched.serves(queue))
                        .map(Sched::settings);
        return when(
                settings.has(PolicyAttributes.NODE_GROUP_KEY)
                        && scheds.noneMatch(sched ->
                                sched.find(enable).or(() -> server.find(enable)).orElse(false)),
                "node_group_key has no effect until node_group_enable is True for the scheduler or the server");
    }

    /** Only a warning, since the sched_config that PBS ships lists aoe and eoe. */
    private Stream<String> ofScheduledResources() {
        return settings.list(PolicyAttributes.RESOURCES).stream()
                .filter(name -> state.catalog().find(name).isEmpty())
                .map(name -> "resources lists " + name + ", which is not a resource");
    }

    private static Stream<String> when(boolean condition, String warning) {
        return condition ? Stream.of(warning) : Stream.empty();
    }
}
