package org.partita.sched.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * Counts the top-job slots that are left in a pass. A queue with a backfill_depth has its own slots, and the other
 * queues share the scheduler's.
 */
final class BackfillDepths {
    private static final String SHARED = "";

    private final PassContext context;
    private final Map<String, Long> slotsLeft = new HashMap<>();
    private final Set<String> halted = new HashSet<>();

    BackfillDepths(PassContext context) {
        this.context = context;
        if (context.policy().strictOrdering()) {
            context.classQueues()
                    .forEach(classQueue ->
                            slotsLeft.put(keyOf(classQueue.requirements()), depthOf(classQueue.requirements())));
            slotsLeft.values().removeIf(slots -> slots == 0);
        }
    }

    boolean hasSlotFor(JobRequirements requirements) {
        return slotsLeft.containsKey(keyOf(requirements));
    }

    void takeSlot(JobRequirements requirements) {
        slotsLeft.computeIfPresent(keyOf(requirements), (key, slots) -> slots == 1 ? null : slots - 1);
    }

    boolean isExhausted() {
        return slotsLeft.isEmpty();
    }

    /** At a depth of 0 no start is planned for a blocked job, so under strict ordering no later job may overtake it. */
    void recordBlocked(JobRequirements requirements) {
        if (context.policy().strictOrdering() && depthOf(requirements) == 0) {
            halted.add(keyOf(requirements));
        }
    }

    /**
     * Returns whether strict ordering keeps a job behind a blocked one. A suspended job is never halted, since the
     * blocked job may need the resources that it still holds.
     */
    boolean isHalted(JobRequirements requirements) {
        return requirements.resumeAssignment().isEmpty() && (isAllHalted() || halted.contains(keyOf(requirements)));
    }

    boolean isAllHalted() {
        return halted.contains(SHARED);
    }

    private long depthOf(JobRequirements requirements) {
        return requirements.queueBackfillDepth().orElse((long) context.policy().backfillDepth());
    }

    private static String keyOf(JobRequirements requirements) {
        return requirements.queueBackfillDepth().isPresent()
                ? requirements.queue().name()
                : SHARED;
    }
}
