package org.partita.core.api;

import org.partita.core.api.Alert.Severity;
import org.partita.core.json.ApiSchema;

@ApiSchema(name = "AlertKind", description = "What an alert can be about, the gravest first.")
public enum AlertKind {
    DATABASE_AWAY(
            Severity.CRITICAL,
            "The server cannot reach its database",
            "Running jobs go on, and nothing can be submitted or started. The server keeps trying; see its log, and"
                    + " check PostgreSQL and the space on its disk."),
    SCHEDULER_DOWN(
            Severity.CRITICAL,
            "Schedulers are down",
            "Their queues start no jobs. The server keeps restarting those of its own host; see each one's log, or"
                    + " run pbs_sched -I NAME on its sched_host."),
    IDLE_WHILE_JOBS_WAIT(
            Severity.CRITICAL,
            "Nodes are idle while jobs that fit them wait, in partitions",
            "The server has sent each scheduler its jobs and nodes again. If this lasts, see the scheduler's log and"
                    + " end its process, which the server restarts. A partition that has no scheduler needs one;"
                    + " see partita check."),
    SET_ASIDE(
            Severity.CRITICAL,
            "Records cannot be stored or read, and are set aside",
            "All else goes on. Such a job is held and off its nodes, and its comment has the cause: delete it, or mend the"
                    + " cause and use qrls -h s. An object has lost its settings, and what it governs waits: set them again, as partita changes lists them, or delete it."),
    TREES_JAMMED(
            Severity.WARNING,
            "Job trees are jammed, in partitions",
            "Jobs that wait hold resources that their children need, and no requeue can free them. Delete one of the"
                    + " jobs whose comment says that it is stuck."),
    NODE_DOWN(
            Severity.WARNING,
            "Nodes are down",
            "Their jobs are requeued or failed after node_fail_requeue. Start pbs_mom on each, or mark it as known"
                    + " with pbsnodes -o NAME."),
    NODE_OFFLINED(
            Severity.WARNING,
            "Hooks or failed starts have taken nodes offline",
            "They get no new jobs. pbsnodes NAME shows why, in offline_by. Mend that and run pbsnodes -r NAME, or mark"
                    + " it as known with pbsnodes -o NAME."),
    GPUS_MISSING(
            Severity.WARNING,
            "GPUs are missing, on nodes",
            "These nodes offer only the GPUs that work. See nvidia-smi and the mom's log, and restart the mom after a repair or a"
                    + " change to MIG. If the count is right, set the node's resources_available.ngpus to it."),
    STARTS_FAIL(
            Severity.WARNING,
            "Jobs keep failing to start, on nodes",
            "No other node has taken these jobs, so the fault may be theirs or the node's. They are tried again every"
                    + " few minutes, unless the prologue aborts them; their comments and the mom's log say more."),
    HOOKS_FAIL(
            Severity.WARNING,
            "Hooks fail, on nodes",
            "What these hooks check or do is left undone, and the nodes stay in service. The mom's log has each failure."
                    + " Mend the node or the hook, or disable the hook."),
    NOT_STORED(
            Severity.WARNING,
            "The database refused part of a change, for",
            "The rest was stored, so reports, usage or history may lack that part. The server's log has the cause; keep"
                    + " it for a bug report."),
    MAIL_LOST(
            Severity.WARNING,
            "Mail was given up, to",
            "The mailer did not take it within a day, the address is bad, or too much mail was waiting. See the server's log and its mailer attribute, and set that to none if the cluster should send no mail."),
    RUNS_DIFFERED(
            Severity.WARNING,
            "The server and the moms differed about jobs, on nodes",
            "The server has repaired each difference. If this recurs, keep its log and those moms' for a bug report.");

    private final Severity severity;
    private final String heading;
    private final String remedy;

    AlertKind(Severity severity, String heading, String remedy) {
        this.severity = severity;
        this.heading = heading;
        this.remedy = remedy;
    }

    public Severity severity() {
        return severity;
    }

    public String heading() {
        return heading;
    }

    public String remedy() {
        return remedy;
    }
}
