package org.partita.server.job.command;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.policy.PreemptTarget;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;

/**
 * Validates the resources and queues that a request names inside its values: in place=group= and in preempt_targets.
 */
public final class RequestReferenceValidator {
    private RequestReferenceValidator() {}

    /** Refuses a resource that does not exist or is unsuitable for its use. */
    public static void check(ResourceRequest request, ResourceCatalog catalog) {
        String group = request.place().group();
        if (group != null
                && !catalog.require(group, group + " in Resource_List.place").canGroupNodes()) {
            throw ErrorCode.BAD_VALUE
                    .about("Resource_List.place")
                    .because("group takes a string or string_array resource with the flag h, which " + group
                            + " is not");
        }
        List<Optional<PreemptTarget>> targets =
                targets(request.resources(), catalog).toList();
        if (targets.size() > 1 && targets.contains(Optional.<PreemptTarget>empty())) {
            throw ErrorCode.BAD_VALUE
                    .about("Resource_List." + BuiltInResources.PREEMPT_TARGETS)
                    .because("NONE cannot be combined with a target");
        }
    }

    /**
     * Refuses an unknown queue in the preempt_targets that a user wrote. Defaults are not checked, because they may
     * name a queue that does not exist yet or was deleted.
     */
    static void checkTargetQueues(Resources given, ClusterState state) {
        targets(given, state.catalog())
                .flatMap(Optional::stream)
                .filter(target -> target.resource() == null)
                .map(target -> target.value().text())
                .filter(queue -> state.queue(queue).isEmpty())
                .findFirst()
                .ifPresent(queue -> {
                    throw ErrorCode.BAD_VALUE
                            .about("Resource_List." + BuiltInResources.PREEMPT_TARGETS)
                            .because("there is no queue " + queue);
                });
    }

    /** Whether a request asks for a resource or names it inside a value. */
    public static boolean dependsOn(ResourceRequest request, String resource, ResourceCatalog catalog) {
        return request.usesResource(resource)
                || targets(request.resources(), catalog)
                        .flatMap(Optional::stream)
                        .anyMatch(target -> resource.equals(target.resource()));
    }

    private static Stream<Optional<PreemptTarget>> targets(Resources resources, ResourceCatalog catalog) {
        return resources.get(BuiltInResources.PREEMPT_TARGETS) instanceof TextList list
                ? list.items().stream().map(item -> PreemptTarget.parse(item, catalog))
                : Stream.empty();
    }
}
