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
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Claims;
import org.partita.sched.timeline.Guest;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Tenure;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Board;

/** Once a pass has planned its own jobs, recalls the guests that are in their way and offers the nodes that are left. */
final class Lender {
    private final Board board;
    private final Sketch sketch;
    private final List<RunId> recalls = new ArrayList<>();
    private final Set<Berth> recalledFrom = new HashSet<>();
    private long steadyUntil = Long.MAX_VALUE;

    private Lender(Board board, Sketch sketch) {
        this.board = board;
        this.sketch = sketch;
    }

    static Lent after(Board board, Sketch sketch) {
        Lender lender = new Lender(board, sketch);
        List<Guest> guests = board.guests();
        if (!guests.isEmpty()) {
            int mark = sketch.mark();
            // Those that have run longest have most to lose, and so are the first to be kept.
            guests.stream()
                    .filter(guest -> !guest.isLeaving())
                    .sorted(Comparator.comparingLong(
                            guest -> guest.job().activeRun().orElseThrow().startedAt()))
                    .forEachOrdered(lender::keepOrRecall);
            sketch.rollBack(mark);
        }
        Set<String> offers = new LinkedHashSet<>();
        board.sched().partitions().stream()
                .filter(partition -> board.state().lending(partition).lends())
                .forEach(partition -> lender.offer(partition, offers));
        return new Lent(offers, lender.recalls, lender.steadyUntil);
    }

    /** A guest is recalled just early enough to have its grace before a top job or a reservation needs its room. */
    private void keepOrRecall(Guest guest) {
        long notice = board.noticeFor(guest);
        Window window = new Window(board.now() + 1, Math.min(guest.endsAt(), board.now() + notice + 1));
        Claims claims = guest.span().claims();
        if (window.until() <= window.from()) {
            return;
        }
        boolean contested = claims.isOverdrawn() || claims.firstStartFrom(Long.MIN_VALUE) < window.until();
        if (meetsReservation(guest, window) || (contested && !claims.fitDuring(window))) {
            recalls.add(guest.job().runId());
            recalledFrom.addAll(guest.berths());
            return;
        }
        if (contested) {
            sketch.replace(null, new Span(guest.span().job(), window, true, claims));
        }
        long next = claims.firstStartFrom(window.until());
        if (next < guest.endsAt()) {
            steadyUntil = Math.min(steadyUntil, next - notice);
        }
    }

    /** No guest shares a node with a reservation, whose jobs may need what it did not ask for, such as memory. */
    private boolean meetsReservation(Guest guest, Window window) {
        return guest.berths().stream()
                .map(Berth::node)
                .anyMatch(node -> board.state().reservations().holdsDuring(node, window.from(), window.until()));
    }

    private void offer(String partition, Set<String> offers) {
        ClusterState state = board.state();
        Set<String> starting = sketch.starts().stream()
                .flatMap(start -> start.nodes().stream())
                .collect(Collectors.toSet());
        Set<String> lent = state.loans().nodesLentBy(partition);
        long more = state.lending(partition).mostNodes() - lent.size();
        for (Berth berth : board.timeline().fleet().berths()) {
            Node node = berth.node();
            boolean spare = berth.tenure().equals(Tenure.OWN)
                    && berth.isUsable()
                    && !berth.isBooked()
                    && node.partition().equals(partition)
                    && !starting.contains(node.name())
                    && !recalledFrom.contains(berth)
                    && LoanFit.isSpare(state, node)
                    && LoanFit.isLendable(state, node);
            if (spare && (lent.contains(node.name()) || more-- > 0)) {
                offers.add(node.name());
            }
        }
    }
}
