package org.partita.core.job;

/** Marks and recognises the jobs whose data cannot be stored or read. */
public final class SetAsideJobs {
    public static final String COMMENT_PREFIX = "set aside because ";

    private SetAsideJobs() {}

    /** Adds the system hold, and the comment by which {@link #isSetAside} recognises the job even after a restart. */
    public static Job mark(Job job, String why, long now) {
        return job.withHolds(job.holds().plus(Holds.SYSTEM), now).withComment(COMMENT_PREFIX + why);
    }

    public static boolean isSetAside(Job job) {
        return job.comment() != null
                && job.comment().startsWith(COMMENT_PREFIX)
                && job.outcome().isEmpty();
    }
}
