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
import org.partita.core.policy.PreemptMethod;

/** The messages that a scheduler sends to the server. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/from-scheduler")
public sealed interface FromSched {
    /**
     * The first message on each connection. The server answers with a snapshot.
     *
     * @param heapBytes the maximum heap size of the scheduler's process, or 0 if it is not given
     */
    @JsonTypeName("Hello")
    record Hello(String sched, long heapBytes) implements FromSched {
        public Hello(String sched) {
            this(sched, 0);
        }
    }

    /**
     * The settings from the files in sched_priv. It is sent after each hello and each SIGHUP, and
     * {@link ToSched.PolicyImported} answers it.
     *
     * @param settings in the order of their lines; several for one attribute form a list
     * @param fault why the files are invalid, in which case there are no settings
     * @param origin the host and the home where the files are
     */
    @JsonTypeName("Upload")
    record PolicyUpload(
            List<Setting> settings,
            List<String> warnings,
            @Nullable String fault,
            String origin) implements FromSched {
        public PolicyUpload(List<Setting> settings, List<String> warnings, @Nullable String fault) {
            this(settings, warnings, fault, "");
        }

        public PolicyUpload withOrigin(String place) {
            return new PolicyUpload(settings, warnings, fault, place);
        }
    }

    /** One value in qmgr's syntax, with the file and line that it comes from. */
    record Setting(String attribute, String value, String place) {}

    /** Proposes jobs to start now. The server validates each start separately, in order. */
    @JsonTypeName("Proposal")
    record Proposal(long id, List<Start> starts) implements FromSched {
        /** This limit keeps the server's work on one proposal short. */
        public static final int MAX_STARTS = 1000;
    }

    /**
     * Says why the remaining jobs wait. It replaces the previous plan and is not stored.
     *
     * @param reasons one for each class of queued jobs; a top job's own reason takes precedence over that of its class
     */
    @JsonTypeName("Plan")
    record Plan(List<TopJob> topJobs, List<ClassReason> reasons) implements FromSched {}

    /** Sent at the end of each pass, whether or not the pass changed the plan. */
    @JsonTypeName("Passed")
    record PassCompleted(long micros) implements FromSched {}

    /**
     * Lists the nodes that the scheduler now offers to other partitions, and those that it withdraws. Offers end with
     * the connection.
     */
    @JsonTypeName("Lend")
    record LoanOfferChange(List<String> offered, List<String> withdrawn) implements FromSched {}

    /** Recalls the guests whose nodes the scheduler needs back. Recalling a guest is idempotent. */
    @JsonTypeName("Recall")
    record Recall(List<RunId> guests) implements FromSched {}

    /** The reply to {@link ToSched.Ask}. */
    @JsonTypeName("Answer")
    record Answer(long id, SchedulerReply reply) implements FromSched {}

    /**
     * A job to start, or a suspended job to resume, with the victims that must be preempted for it. If any victim has
     * to end, the server only begins that preemption, and the job is proposed again once the victims are gone.
     *
     * @param nodes one node for each of the job's chunks
     * @param walltime the walltime chosen for a shrink-to-fit job
     */
    record Start(long job, List<String> nodes, @Nullable Long walltime, List<Victim> victims) {
        public Start(long job, List<String> nodes) {
            this(job, nodes, null, List.of());
        }
    }

    /** A run to preempt, and the method of preemption. */
    record Victim(RunId run, PreemptMethod eviction) {}

    /**
     * A job that other jobs may not delay.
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
     * Says why the jobs of one class wait.
     *
     * @param ineligible whether their owner's own limits or budgets block them, so that they gain no eligible_time
     * @param estimate for an array at its limit of running subjobs, the estimated start of its next subjob, for which
     *     no resources are set aside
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
