package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.job.JobClass;

/** What a scheduler tells the server. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface FromSched {
    /** The first message on each connection. A snapshot answers it. */
    record Hello(String sched) implements FromSched {}

    /** Jobs to start now. The server judges each by itself, in order. */
    record Proposal(long id, List<Start> starts) implements FromSched {
        /** Keeps the server's work on one proposal short. */
        public static final int MOST_STARTS = 1000;
    }

    /**
     * Why the other jobs wait. It replaces the last plan and is not stored.
     *
     * @param reasons one for each class of queued jobs; a top job's own reason goes before that of its class
     */
    record Plan(List<TopJob> topJobs, List<ClassReason> reasons, long passMicros) implements FromSched {}

    /** A job, and one node for each of its chunks. */
    record Start(long job, List<String> nodes) {}

    /**
     * A job that others may not delay.
     *
     * @param startsAt seconds since 1970; absent if it waits for jobs that have no walltime
     * @param execVnode where it will run, in the form of exec_vnode
     */
    record TopJob(long job, Reason reason, @Nullable Long startsAt, String execVnode) {}

    /** Why the jobs of one class wait. */
    record ClassReason(JobClass jobs, Reason reason) {}
}
