package org.partita.server.config.command;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.access.Acl;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.limit.LimitAttributes;
import org.partita.core.limit.LimitKind;
import org.partita.core.mention.ResourceReference;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;

/** Checks the policy, limits and access lists of an object, and warns when a change leaves one without effect. */
public final class PolicyValidator {
    private final ClusterState state;
    private final ConfigObject object;
    private final Settings settings;
    private final Settings server;
    private final List<String> warnings = new ArrayList<>();

    private PolicyValidator(ClusterState state, ConfigObject object) {
        this.state = state;
        this.object = object;
        settings = object.settings();
        server = object instanceof Server ? settings : state.server().settings();
    }

    /**
     * Validates a change to the server, a queue or a scheduler. Returns only the warnings that the change introduces.
     */
    static List<String> validate(ClusterState state, ConfigObject before, ConfigObject after) {
        ResourceReference.checkAll(after, state.catalog());
        LimitAttributes.all().stream()
                .filter(limit -> limit.shape() == AttributeShape.RESOURCES)
                .forEach(limit -> checkAmounts(limit, after.settings()));
        List<String> known = warningsOf(state, before);
        return warningsOf(state, after).stream()
                .filter(warning -> !known.contains(warning))
                .toList();
    }

    /** Returns all the warnings that apply to the server, a queue or a scheduler as it is now. */
    public static List<String> warningsOf(ClusterState state, ConfigObject object) {
        return new PolicyValidator(state, object).warnings();
    }

    private static void checkAmounts(Attribute<?> limit, Settings settings) {
        settings.resources(limit).values().forEach((name, max) -> {
            if (!(max instanceof Quantity quantity) || quantity.amount() < 0) {
                throw ErrorCode.BAD_VALUE.because(limit.name() + "." + name + " needs an amount of 0 or more");
            }
        });
    }

    private List<String> warnings() {
        LimitAttributes.all().stream().filter(settings::has).forEach(this::checkLimit);
        if (!(object instanceof Sched)) {
            Stream.of(AclKind.values()).forEach(this::checkAcl);
        }
        Stream.of(AclKind.values()).map(AclKind::listAttribute).forEach(this::checkDomains);
        checkDomains(Server.MANAGERS);
        checkDomains(Server.OPERATORS);
        Attribute<?> formula = PolicyAttributes.JOB_SORT_FORMULA;
        if (settings.has(PolicyAttributes.FORMULA_THRESHOLD) && !settings.has(formula) && !server.has(formula)) {
            warnings.add("job_sort_formula_threshold has no effect until job_sort_formula is set");
        }
        settings.find(PolicyAttributes.PREEMPT_PRIO)
                .filter(levels -> levels.uses(PreemptLevels.Trait.STARVING_JOBS))
                .ifPresent(levels ->
                        warnings.add("starving_jobs in preempt_prio has no effect in Partita (see strict_ordering)"));
        if (settings.has(PolicyAttributes.NODE_GROUP_KEY) && !groupsNodes()) {
            warnings.add(
                    "node_group_key has no effect until node_group_enable is True for the scheduler or the server");
        }
        // An unknown resource is only a warning, because the sched_config that PBS ships lists aoe and eoe.
        settings.list(PolicyAttributes.RESOURCES).stream()
                .filter(name -> state.catalog().find(name).isEmpty())
                .forEach(name -> warnings.add("resources lists " + name + ", which is not a resource"));
        return warnings;
    }

    private void checkLimit(Attribute<?> limit) {
        if (object instanceof Queue queue
                && queue.is(Queue.Type.ROUTE)
                && Stream.of(LimitKind.RUN, LimitKind.RUN_SOFT)
                        .flatMap(LimitAttributes::of)
                        .anyMatch(run -> run.name().equals(limit.name()))) {
            warnings.add(limit.name() + " has no effect on a routing queue, where no job runs");
            return;
        }
        settings.resources(limit).values().keySet().stream()
                .filter(name -> state.catalog().is(name, def -> def.isHostLevel() && !def.isPooled()))
                .forEach(name -> warnings.add(limit.name() + "." + name + " counts nothing in a select until " + name
                        + " has the flag n, f or q"));
    }

    private void checkAcl(AclKind kind) {
        String list = kind.listAttribute().name();
        String enable = kind.enableAttribute().name();
        if (kind.isEnabled(settings) && !settings.has(kind.listAttribute())) {
            warnings.add(enable + " admits nobody until " + list + " is set");
        } else if (!kind.isEnabled(settings) && settings.has(kind.listAttribute())) {
            warnings.add(list + " has no effect until " + enable + " is True");
        }
    }

    private void checkDomains(Attribute<List<String>> list) {
        settings.list(list).stream()
                .filter(Acl::hasDomainWildcard)
                .forEach(entry -> warnings.add(entry + " in " + list.name()
                        + " matches no command, since hosts give their names without a domain"));
    }

    /** Whether node_group_enable is True for any scheduler that the object concerns. */
    private boolean groupsNodes() {
        Attribute<Boolean> enable = PolicyAttributes.NODE_GROUP_ENABLE;
        Stream<Settings> scheds = object instanceof Sched
                ? Stream.of(settings)
                : state.scheds()
                        .filter(sched -> !(object instanceof Queue queue) || sched.serves(queue))
                        .map(Sched::settings);
        return scheds.anyMatch(
                sched -> sched.find(enable).or(() -> server.find(enable)).orElse(false));
    }
}
