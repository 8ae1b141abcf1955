package org.partita.sched.order;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.PrimitiveIterator;
import org.partita.core.job.Job;
import org.partita.sched.view.Line;

/** The waiting subjobs of an array: those that were requeued, and then the rest, each made when its turn comes. */
final class Subjobs implements Iterator<Job> {
    private final Iterator<Job> requeued;
    private final Job array;
    private final PrimitiveIterator.OfInt indices;
    private int left;

    Subjobs(Line line) {
        requeued = line.jobs().iterator();
        array = requeued.next();
        indices = requireNonNull(array.array()).remaining().iterator();
        left = line.size();
    }

    int left() {
        return left;
    }

    @Override
    public boolean hasNext() {
        return left > 0;
    }

    @Override
    public Job next() {
        left--;
        return requeued.hasNext() ? requeued.next() : array.subjob(indices.nextInt());
    }
}
