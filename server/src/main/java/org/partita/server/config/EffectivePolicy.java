package org.partita.server.config;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.PolicyReport;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Sched;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Value;

/** Finds the effective value of each policy attribute for one scheduler, and where it was set. */
public final class EffectivePolicy {
    private EffectivePolicy() {}

    public static List<PolicyReport.Setting> of(ClusterState view, Sched sched) {
        List<Attribute<?>> policy = PolicyAttributes.TABLE.all();
        Stream<PolicyReport.Setting> own = policy.stream()
                .flatMap(attribute -> setOn(sched, "sched", attribute)
                        .or(() -> setOn(view.server(), "server", attribute))
                        .or(() -> setting(
                                attribute, PolicyAttributes.INHERITED_DEFAULTS.value(attribute), PolicyReport.DEFAULT))
                        .stream());
        Stream<PolicyReport.Setting> ofQueues = view.queues()
                .filter(sched::serves)
                .flatMap(queue -> policy.stream()
                        .flatMap(attribute -> setOn(queue, "queue " + queue.name(), attribute).stream()));
        return Stream.concat(own, ofQueues).toList();
    }

    private static Optional<PolicyReport.Setting> setOn(ConfigObject object, String source, Attribute<?> attribute) {
        return setting(attribute, object.settings().values().get(attribute.name()), source);
    }

    private static Optional<PolicyReport.Setting> setting(
            Attribute<?> attribute, @Nullable Value value, String source) {
        return Optional.ofNullable(value)
                .map(found -> new PolicyReport.Setting(attribute.name(), found.text(), source));
    }
}
