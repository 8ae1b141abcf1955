package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.job.JobClass;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.json.PinnedFormat;
import org.partita.core.policy.Eviction;

/** What a scheduler tells the server. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/from-scheduler")
public sealed interface FromSched {
    /**
     * The first message on each connection. A snapshot answers it.
     *
     * @param heapBytes the most heap that its process may have, or 0 if it does not say
     */
    @JsonTypeName("Hello")
    record Hello(String sched, long heapBytes) implements FromSched {
        public Hello(String sched) {
            this(sched, 0);
        }
    }

    /**
     * What the files in sched_priv say. It follows each Hello and each SIGHUP, and {@link ToSched.Imported} answers it.
     *
     * @param settings in the order of their lines; those of one attribute make a list
     * @param fault why the files are refused; there are no settings then
     * @param origin the host and the home that have them
     */
    @JsonTypeName("Upload")
    record Upload(
            List<Setting> settings,
            List<String> warnings,
            @Nullable String fault,
            String origin) implements FromSched {
        public Upload(List<Setting> settings, List<String> warnings, @Nullable String fault) {
            this(settings, warnings, fault, "");
        }

        public Upload from(String place) {
            return new Upload(settings, warnings, fault, place);
        }
    }

    /** A value as qmgr would take it, and the file and line that give it. */
    record Setting(String attribute, String value, String place) {}

    /** Jobs to start now. The server judges each by itself, in order. */
    @JsonTypeName("Proposal")
    record Proposal(long id, List<Start> starts) implements FromSched {
        /** Keeps the server's work on one proposal short. */
        public static final int MOST_STARTS = 1000;
    }

    /**
     * Why the other jobs wait. It replaces the last plan and is not stored.
     *
     * @param reasons one for each class of queued jobs; a top job's own reason goes before that of its class
     */
    @JsonTypeName("Plan")
    record Plan(List<TopJob> topJobs, List<ClassReason> reasons) implements FromSched {}

    /** Ends each pass, whether or not it changed the plan. */
    @JsonTypeName("Passed")
    record Passed(long micros) implements FromSched {}

    /** Which of its nodes it now offers to other partitions, and which no longer. Offers end with the connection. */
    @JsonTypeName("Lend")
    record Lend(List<String> offered, List<String> withdrawn) implements FromSched {}

    /** Guests whose nodes it needs back. Naming one again changes nothing. */
    @JsonTypeName("Recall")
    record Recall(List<RunId> guests) implements FromSched {}

    /** The reply to {@link ToSched.Ask}. */
    @JsonTypeName("Answer")
    record Answer(long id, Reply reply) implements FromSched {}

    /**
     * A job to start, or a suspended one to resume, with the jobs that must make room for it. If any of those has to end,
     * only that is set going, and the job is proposed again once they are gone.
     *
     * @param nodes one for each of its chunks
     * @param walltime the one chosen for a job that shrinks to fit
     */
    record Start(long job, List<String> nodes, @Nullable Long walltime, List<Victim> victims) {
        public Start(long job, List<String> nodes) {
            this(job, nodes, null, List.of());
        }
    }

    /** A run that makes room, and how. */
    record Victim(RunId run, Eviction eviction) {}

    /**
     * A job that others may not delay.
     *
     * @param startsAt seconds since 1970; absent if it waits for jobs that have no walltime
     * @param placement where it will run
     */
    record TopJob(long job, Reason reason, @Nullable Long startsAt, Placement placement) {
        public String execVnode() {
            return placement.execVnode();
        }
    }

    /**
     * Why the jobs of one class wait.
     *
     * @param ineligible whether their owner's own limits or budgets hold them back, so that they gain no eligible_time
     * @param estimate for an array at its cap, the start of its next subjob, for which nothing is kept
     */
    record ClassReason(
            JobClass jobs,
            Reason reason,
            boolean ineligible,
            @Nullable TopJob estimate) {
        public ClassReason(JobClass jobs, Reason reason) {
            this(jobs, reason, false, null);
        }
    }
}
