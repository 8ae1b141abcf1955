package org.partita.sched.order;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.PrimitiveIterator;
import org.partita.core.job.Job;
import org.partita.sched.view.JobClassQueue;

/**
 * Iterates over the waiting subjobs of an array: first those that were requeued, then the rest, each created on demand.
 */
final class SubjobIterator implements Iterator<Job> {
    private final Iterator<Job> requeued;
    private final Job array;
    private final PrimitiveIterator.OfInt indices;
    private int remaining;

    SubjobIterator(JobClassQueue classQueue) {
        requeued = classQueue.jobs().iterator();
        array = requeued.next();
        indices = requireNonNull(array.array()).remaining().iterator();
        remaining = classQueue.size();
    }

    int remaining() {
        return remaining;
    }

    @Override
    public boolean hasNext() {
        return remaining > 0;
    }

    @Override
    public Job next() {
        remaining--;
        return requeued.hasNext() ? requeued.next() : array.subjob(indices.nextInt());
    }
}
