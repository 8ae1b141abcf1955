package org.partita.server.machine.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.policy.PreemptTarget;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;

/** The resources that a request names within values: in place=group= and in preempt_targets. */
public final class NamedResources {
    private NamedResources() {}

    /** Refuses one that does not exist or cannot serve. */
    public static void check(Request request, Catalog catalog) {
        String group = request.place().group();
        if (group != null
                && !catalog.require(group, group + " in Resource_List.place").labelsNodes()) {
            throw ErrorCode.BAD_VALUE
                    .about("Resource_List.place")
                    .because("group takes a string or string_array resource with the flag h, which " + group
                            + " is not");
        }
        List<Optional<PreemptTarget>> targets =
                targets(request.resources(), catalog).toList();
        if (targets.size() > 1 && targets.contains(Optional.<PreemptTarget>empty())) {
            throw ErrorCode.BAD_VALUE
                    .about("Resource_List." + BuiltIn.PREEMPT_TARGETS)
                    .because("NONE cannot be combined with a target");
        }
    }

    /** For what a user wrote. A default may name a queue that is yet to be created, or is gone. */
    static void checkTargetQueues(Resources given, ClusterState state) {
        targets(given, state.catalog())
                .flatMap(Optional::stream)
                .filter(target -> target.resource() == null)
                .map(target -> target.value().text())
                .filter(queue -> state.queue(queue).isEmpty())
                .findFirst()
                .ifPresent(queue -> {
                    throw ErrorCode.BAD_VALUE
                            .about("Resource_List." + BuiltIn.PREEMPT_TARGETS)
                            .because("there is no queue " + queue);
                });
    }

    /** Whether a request asks for a resource or names it. */
    public static boolean dependsOn(Request request, String resource, Catalog catalog) {
        return request.uses(resource)
                || targets(request.resources(), catalog)
                        .flatMap(Optional::stream)
                        .anyMatch(target -> resource.equals(target.resource()));
    }

    private static Stream<Optional<PreemptTarget>> targets(Resources resources, Catalog catalog) {
        return resources.get(BuiltIn.PREEMPT_TARGETS) instanceof TextList list
                ? list.items().stream().map(item -> PreemptTarget.parse(item, catalog))
                : Stream.empty();
    }
}
