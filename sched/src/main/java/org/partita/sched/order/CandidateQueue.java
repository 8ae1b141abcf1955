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
import org.partita.sched.view.JobClassQueue;

/**
 * A priority queue that gives a pass its jobs in scheduling order.
 *
 * <p>It holds only the next job of each job class, so a blocked class costs the same at any size. Classes are put in
 * groups whose internal order no start can change, so after a start only the head of each group has to be ranked again.
 */
public final class CandidateQueue {
    private record ClassCursor(Candidate candidate, Iterator<Job> remaining) {}

    /** A group of classes, and its first job with up-to-date sort values. */
    private record GroupHead(PriorityQueue<ClassCursor> group, Candidate candidate) {}

    private final JobRanking ranking;
    private final Map<Object, PriorityQueue<ClassCursor>> groups = new HashMap<>();
    private Comparator<Candidate> order;
    private PriorityQueue<GroupHead> heads;

    private boolean backfilling;

    public CandidateQueue(List<JobClassQueue> classQueues, JobRanking ranking) {
        this.ranking = ranking;
        order = ranking.comparator(false);
        Function<Object, PriorityQueue<ClassCursor>> newGroup = groupKey -> newGroup();
        for (JobClassQueue classQueue : classQueues) {
            Iterator<Job> jobs = ranking.jobsOf(classQueue);
            Job first = jobs.next();
            groups.computeIfAbsent(ranking.groupKeyOf(first), newGroup)
                    .add(new ClassCursor(ranking.candidateFor(classQueue, first), jobs));
        }
        heads = rebuildHeads();
    }

    public boolean isEmpty() {
        return heads.isEmpty();
    }

    /** Returns the next job to consider. It stays the same until one of the methods below is called. */
    public Candidate peek() {
        return heads.element().candidate();
    }

    /** Counts the current job's start and moves on to the next job. */
    public void advanceAfterStart(Supplier<ChargeBasis> charge) {
        ranking.recordStart(peek(), charge);
        advance(true);
        reorder();
    }

    /**
     * Counts the current job as a top job and moves on. The rest of its class is skipped, unless those jobs may become
     * top jobs too.
     */
    public void advanceAfterBooking(Supplier<ChargeBasis> charge, boolean withinClass) {
        ranking.recordBooking(peek(), charge);
        advance(withinClass);
        reorder();
    }

    /**
     * Moves on without counting a start, and passes over an array in one step. Returns how many jobs were skipped, as
     * far as they are ahead of the next one.
     */
    public int skip() {
        Candidate candidate = peek();
        int behind = candidate.isUncreatedSubjob()
                        && !ranking.interleavesArrays()
                        && heads.element().group().element().remaining() instanceof SubjobIterator subjobs
                ? subjobs.remaining()
                : 0;
        advance(!candidate.isUncreatedSubjob());
        return 1 + behind;
    }

    /** Moves on, and skips the rest of the current job's class. */
    public void skipClass() {
        advance(false);
    }

    /** Switches to the order for backfilling, if the policy has a separate one. */
    public void switchToBackfillOrder() {
        if (!backfilling && ranking.hasBackfillOrder()) {
            backfilling = true;
            order = ranking.comparator(true);
            groups.replaceAll((groupKey, group) -> {
                PriorityQueue<ClassCursor> sorted = newGroup();
                group.forEach(sorted::add);
                return sorted;
            });
            heads = rebuildHeads();
        }
    }

    public Stream<JobClassQueue> unreachedClasses() {
        return groups.values().stream()
                .flatMap(Collection::stream)
                .map(cursor -> cursor.candidate().classQueue());
    }

    private void reorder() {
        if (ranking.changesWithStarts()) {
            heads = rebuildHeads();
        }
    }

    private void advance(boolean withinClass) {
        PriorityQueue<ClassCursor> group = heads.remove().group();
        ClassCursor done = group.remove();
        if (withinClass && done.remaining().hasNext()) {
            group.add(new ClassCursor(
                    ranking.candidateFor(
                            done.candidate().classQueue(), done.remaining().next()),
                    done.remaining()));
        }
        addHead(group, heads);
    }

    private PriorityQueue<ClassCursor> newGroup() {
        return new PriorityQueue<>(Comparator.comparing(ClassCursor::candidate, order));
    }

    private PriorityQueue<GroupHead> rebuildHeads() {
        PriorityQueue<GroupHead> all = new PriorityQueue<>(Comparator.comparing(GroupHead::candidate, order));
        groups.values().forEach(group -> addHead(group, all));
        return all;
    }

    private void addHead(PriorityQueue<ClassCursor> group, PriorityQueue<GroupHead> queue) {
        if (!group.isEmpty()) {
            queue.add(new GroupHead(group, ranking.rerank(group.element().candidate())));
        }
    }
}
