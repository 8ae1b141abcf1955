package org.partita.sched.forecast;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.JobForecast;
import org.partita.core.explain.JobForecast.NodeVerdict;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Job;
import org.partita.core.request.Place;
import org.partita.sched.place.ChunkGroup;
import org.partita.sched.place.NodeAvailability;
import org.partita.sched.plan.TentativePlan;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.ResourceDimensions;
import org.partita.sched.timeline.ResourceVector;
import org.partita.sched.timeline.SlotKind;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/** Counts a partition's nodes by the first cause that keeps each from taking a job's hardest chunk now. */
final class NodeVerdictCounter {
    private record Finding(NodeVerdict verdict, @Nullable String resource) {}

    private final PassContext context;
    private final JobRequirements requirements;
    private final FailedStarts failed;
    private final BitSet serving;
    private final BitSet allowed;
    private final NodeAvailability present;
    private final NodeAvailability contested;

    NodeVerdictCounter(PassContext context, TentativePlan plan, Job job, JobRequirements requirements) {
        this.context = context;
        this.requirements = requirements;
        failed = job.failedStarts();
        serving = context.resolver().eligibleNodes().serving(requirements.queue());
        allowed = context.resolver().eligibleNodes().accessibleTo(serving, job.spec());
        present = plan.finder(TimeWindow.PRESENT).availability();
        contested = plan.finder(plan.conflictWindow(requirements.duration())).availability();
    }

    List<JobForecast.NodeCount> count() {
        Map<Finding, Integer> counts = new TreeMap<>(
                Comparator.comparing(Finding::verdict).thenComparing(finding -> String.valueOf(finding.resource())));
        for (NodeSlot nodeSlot : context.timeline().nodeIndex().nodeSlots()) {
            chunkFor(nodeSlot).ifPresent(chunk -> counts.merge(classify(nodeSlot, chunk), 1, Integer::sum));
        }
        return counts.entrySet().stream()
                .map(each -> new JobForecast.NodeCount(
                        each.getKey().verdict(), each.getKey().resource(), each.getValue()))
                .toList();
    }

    private boolean isRelevant(NodeSlot nodeSlot) {
        return requirements.reservation().isPresent()
                ? serving.get(nodeSlot.index())
                : nodeSlot.kind().equals(SlotKind.OWN)
                        && nodeSlot.node()
                                .partition()
                                .equals(requirements.queue().partition());
    }

    /**
     * Returns the chunk to test a node against. A suspended job needs, on each of its own nodes, what it released
     * there.
     */
    private Optional<ChunkGroup> chunkFor(NodeSlot nodeSlot) {
        return requirements.demand().chunkGroups().stream()
                .filter(group -> requirements.resumeAssignment().isPresent()
                        ? group.matchingNodes().get(nodeSlot.index())
                        : isRelevant(nodeSlot))
                .findFirst();
    }

    private Finding classify(NodeSlot nodeSlot, ChunkGroup chunk) {
        boolean isNew = requirements.resumeAssignment().isEmpty();
        if (isNew && !allowed.get(nodeSlot.index())) {
            return new Finding(serving.get(nodeSlot.index()) ? NodeVerdict.NO_ACCESS : NodeVerdict.OTHER_QUEUE, null);
        }
        Place place = requirements.demand().place();
        return chunk.matched().values().entrySet().stream()
                .filter(asked -> !ResourceMatcher.satisfies(
                        asked.getKey(), nodeSlot.available().get(asked.getKey()), asked.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> firstLackingResource(chunk, nodeSlot.profile().capacity()))
                .map(resource -> new Finding(NodeVerdict.LACKS, resource))
                .or(() -> findingIf(
                        isNew ? !nodeSlot.isUsable() : !nodeSlot.node().up(), NodeVerdict.UNAVAILABLE))
                .or(() -> findingIf(isNew && failed.avoids(nodeSlot.node().name()), NodeVerdict.FAILED_TO_START))
                .or(() -> findingIf(nodeSlot.isPoweredOff(), NodeVerdict.ASLEEP))
                .or(() -> firstLackingResource(chunk, present.free(nodeSlot))
                        .map(resource -> new Finding(NodeVerdict.BUSY, resource)))
                .or(() -> findingIf(!present.hasSharingUnits(nodeSlot, place), NodeVerdict.EXCLUSIVE))
                .or(() -> findingIf(
                        firstLackingResource(chunk, contested.free(nodeSlot)).isPresent()
                                || !contested.hasSharingUnits(nodeSlot, place),
                        NodeVerdict.BOOKED))
                .orElse(new Finding(NodeVerdict.FREE, null));
    }

    private Optional<String> firstLackingResource(ChunkGroup chunk, ResourceVector free) {
        ResourceDimensions dimensions = context.timeline().nodeIndex().dimensions();
        return chunk.taken().values().keySet().stream()
                .filter(name -> chunk.taken().amount(name) > Math.max(0, free.get(dimensions.indexOf(name))))
                .findFirst();
    }

    private static Optional<Finding> findingIf(boolean condition, NodeVerdict verdict) {
        return condition ? Optional.of(new Finding(verdict, null)) : Optional.empty();
    }
}
