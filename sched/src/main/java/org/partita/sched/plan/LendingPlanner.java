package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.fit.LoanFit;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;
import org.partita.sched.timeline.GuestJob;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.ResourceClaims;
import org.partita.sched.timeline.SlotKind;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.TimelineSpan;
import org.partita.sched.view.PassContext;

/**
 * Runs after a pass has planned its own jobs. It recalls the guests that are in their way, and offers the spare nodes
 * to other partitions.
 */
final class LendingPlanner {
    private final PassContext context;
    private final TentativePlan plan;
    private final List<RunId> recalls = new ArrayList<>();
    private final Set<NodeSlot> recalledFrom = new HashSet<>();
    private long stableUntil = Long.MAX_VALUE;

    private LendingPlanner(PassContext context, TentativePlan plan) {
        this.context = context;
        this.plan = plan;
    }

    static LendingDecision planLending(PassContext context, TentativePlan plan) {
        LendingPlanner planner = new LendingPlanner(context, plan);
        List<GuestJob> guests = context.guests();
        if (!guests.isEmpty()) {
            int savepoint = plan.savepoint();
            // The guests that have run longest have the most to lose, so they are the first to be kept.
            guests.stream()
                    .filter(guest -> !guest.isLeaving())
                    .sorted(Comparator.comparingLong(
                            guest -> guest.job().activeRun().orElseThrow().startedAt()))
                    .forEachOrdered(planner::keepOrRecall);
            plan.rollBack(savepoint);
        }
        Set<String> offers = new LinkedHashSet<>();
        context.sched().partitions().stream()
                .filter(partition -> context.state().lending(partition).isLendingEnabled())
                .forEach(partition -> planner.collectOffers(partition, offers));
        return new LendingDecision(offers, planner.recalls, planner.stableUntil);
    }

    /**
     * A guest is recalled just early enough for its grace period to end before a top job or a reservation needs its
     * resources.
     */
    private void keepOrRecall(GuestJob guest) {
        long notice = context.recallNoticeSeconds(guest);
        TimeWindow window = new TimeWindow(context.now() + 1, Math.min(guest.endsAt(), context.now() + notice + 1));
        ResourceClaims claims = guest.span().claims();
        if (window.until() <= window.from()) {
            return;
        }
        boolean contested = claims.isOversubscribed() || claims.firstStartFrom(Long.MIN_VALUE) < window.until();
        if (overlapsReservation(guest, window) || (contested && !claims.fitsDuring(window))) {
            recalls.add(guest.job().runId());
            recalledFrom.addAll(guest.nodeSlots());
            return;
        }
        if (contested) {
            plan.replace(null, new TimelineSpan(guest.span().job(), window, true, claims));
        }
        long next = claims.firstStartFrom(window.until());
        if (next < guest.endsAt()) {
            stableUntil = Math.min(stableUntil, next - notice);
        }
    }

    /**
     * A guest never shares a node with a reservation, whose jobs may need resources that it did not request, such as
     * memory.
     */
    private boolean overlapsReservation(GuestJob guest, TimeWindow window) {
        return guest.nodeSlots().stream()
                .map(NodeSlot::node)
                .anyMatch(node -> context.state().reservations().isReservedDuring(node, window.from(), window.until()));
    }

    private void collectOffers(String partition, Set<String> offers) {
        ClusterState state = context.state();
        Set<String> starting =
                plan.starts().stream().flatMap(start -> start.nodes().stream()).collect(Collectors.toSet());
        Set<String> lent = state.loans().nodesLentBy(partition);
        long more = state.lending(partition).maxLentNodes() - lent.size();
        for (NodeSlot nodeSlot : context.timeline().nodeIndex().nodeSlots()) {
            Node node = nodeSlot.node();
            boolean spare = nodeSlot.kind().equals(SlotKind.OWN)
                    && nodeSlot.isUsable()
                    && !nodeSlot.isBooked()
                    && node.partition().equals(partition)
                    && !starting.contains(node.name())
                    && !recalledFrom.contains(nodeSlot)
                    && LoanFit.isSpare(state, node)
                    && LoanFit.isLendable(state, node);
            if (spare && (lent.contains(node.name()) || more-- > 0)) {
                offers.add(node.name());
            }
        }
    }
}
