package org.partita.sched.order;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.sched.view.Line;

/**
 * Hands out jobs in order. It holds one job of each class, so a blocked class costs the same at any size. Classes are
 * grouped so that after a start only the first of each group needs a new look.
 */
public final class Lineup {
    private record Place(Turn turn, Iterator<Job> behind) {}

    /** A group, and its first job with the values that it has now. */
    private record Front(PriorityQueue<Place> group, Turn turn) {}

    private final Ranking ranking;
    private final Map<Object, PriorityQueue<Place>> groups = new HashMap<>();
    private Comparator<Turn> order;
    private PriorityQueue<Front> fronts;

    private boolean backfilling;

    public Lineup(List<Line> lines, Ranking ranking) {
        this.ranking = ranking;
        order = ranking.order(false);
        Function<Object, PriorityQueue<Place>> newGroup = kin -> newGroup();
        for (Line line : lines) {
            Iterator<Job> jobs = ranking.jobsOf(line);
            Job first = jobs.next();
            groups.computeIfAbsent(ranking.kinOf(first), newGroup).add(new Place(ranking.turn(line, first), jobs));
        }
        fronts = lookAtAll();
    }

    public boolean isEmpty() {
        return fronts.isEmpty();
    }

    /** The job whose turn it is. It stays so until one of the methods below is called. */
    public Turn first() {
        return fronts.element().turn();
    }

    /** Moves on to the next job, having counted this one's start. */
    public void started(Supplier<ChargeBasis> charge) {
        ranking.started(first(), charge);
        advance(true);
        reorder();
    }

    /** Moves on, having counted this one as a top job. With it go the rest of its class, unless they may have slots too. */
    public void booked(Supplier<ChargeBasis> charge, boolean withinClass) {
        ranking.booked(first(), charge);
        advance(withinClass);
        reorder();
    }

    /** The same, but takes an array in one step. Returns how many jobs that passes, as far as they are ahead of the next. */
    public int skip() {
        Turn turn = first();
        int behind = turn.isUnborn()
                        && !ranking.interleavesArrays()
                        && fronts.element().group().element().behind() instanceof Subjobs subjobs
                ? subjobs.left()
                : 0;
        advance(!turn.isUnborn());
        return 1 + behind;
    }

    /** Moves on, and gives the rest of this job's class no turn. */
    public void dropClass() {
        advance(false);
    }

    /** From now on, hands out jobs in the order for backfilling. */
    public void backfill() {
        if (!backfilling && ranking.hasBackfillOrder()) {
            backfilling = true;
            order = ranking.order(true);
            groups.replaceAll((kin, group) -> {
                PriorityQueue<Place> sorted = newGroup();
                group.forEach(sorted::add);
                return sorted;
            });
            fronts = lookAtAll();
        }
    }

    public Stream<Line> unreached() {
        return groups.values().stream()
                .flatMap(Collection::stream)
                .map(place -> place.turn().line());
    }

    private void reorder() {
        if (ranking.changesWithStarts()) {
            fronts = lookAtAll();
        }
    }

    private void advance(boolean withinClass) {
        PriorityQueue<Place> group = fronts.remove().group();
        Place done = group.remove();
        if (withinClass && done.behind().hasNext()) {
            group.add(new Place(ranking.turn(done.turn().line(), done.behind().next()), done.behind()));
        }
        look(group, fronts);
    }

    private PriorityQueue<Place> newGroup() {
        return new PriorityQueue<>(Comparator.comparing(Place::turn, order));
    }

    private PriorityQueue<Front> lookAtAll() {
        PriorityQueue<Front> all = new PriorityQueue<>(Comparator.comparing(Front::turn, order));
        groups.values().forEach(group -> look(group, all));
        return all;
    }

    private void look(PriorityQueue<Place> group, PriorityQueue<Front> among) {
        if (!group.isEmpty()) {
            among.add(new Front(group, ranking.updated(group.element().turn())));
        }
    }
}
