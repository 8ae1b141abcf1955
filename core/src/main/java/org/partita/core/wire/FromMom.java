package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.HookEvent;
import org.partita.core.home.Versioned;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.json.PinnedFormat;
import org.partita.core.stream.Result;

/** A mom's reports. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/from-mom")
public sealed interface FromMom {
    /** What a connection begins with. */
    sealed interface Greeting extends FromMom {
        String node();

        Hardware hardware();
    }

    /**
     * The first message on each connection: every run that the mom has not been told to forget.
     *
     * @param protocol its link protocol; 0 from a mom that is too old to say
     */
    @JsonTypeName("Hello")
    record Hello(String node, Hardware hardware, List<RunId> running, List<Ended> ended, int protocol)
            implements Greeting {
        public Hello(String node, Hardware hardware, List<RunId> running, List<Ended> ended) {
            this(node, hardware, running, ended, Versioned.LINK.current());
        }

        public Set<RunId> known() {
            Set<RunId> known = new LinkedHashSet<>(running);
            ended.forEach(end -> known.add(end.run()));
            return known;
        }
    }

    /** Every run that the mom answers for, sent again and again so that the server can check what it shows. */
    @JsonTypeName("Roll")
    record Roll(List<Going> running, List<Ended> ended) implements FromMom {
        public static final Duration PERIOD = Duration.ofSeconds(30);
    }

    /** A run that has not ended, and the orders that it is under. */
    record Going(RunId run, Pace pace, boolean stopping) {}

    /** How running jobs are doing. It is sent when one starts and every few seconds, and is not stored. */
    @JsonTypeName("Progress")
    record Progress(List<Sample> samples) implements FromMom {}

    /**
     * A run is over, all its processes are gone and its output is complete.
     *
     * @param endedAt seconds since 1970
     * @param detail what went wrong, in words for the job's comment
     * @param stagedOut whether its output and stageout files were delivered; absent if it never started
     * @param orphanedSeconds how long its shepherd kept it suspended for lack of a mom
     */
    @JsonTypeName("Ended")
    record Ended(
            RunId run,
            Cause cause,
            int exitStatus,
            Usage usage,
            long endedAt,
            @Nullable String detail,
            @Nullable Boolean stagedOut,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long orphanedSeconds)
            implements FromMom {
        public Ended(
                RunId run,
                Cause cause,
                int exitStatus,
                Usage usage,
                long endedAt,
                @Nullable String detail,
                @Nullable Boolean stagedOut) {
            this(run, cause, exitStatus, usage, endedAt, detail, stagedOut, 0);
        }

        public Ended(RunId run, Cause cause, int exitStatus, Usage usage, long endedAt, @Nullable String detail) {
            this(run, cause, exitStatus, usage, endedAt, detail, null);
        }

        /** Whether it is known to have ended before it opened its output. An interruption may have lost the record. */
        public boolean isFalseStart() {
            return stagedOut == null && cause != Cause.INTERRUPTED;
        }
    }

    /**
     * What a hook has found on this node.
     *
     * @param offline why it keeps the node offline; absent if it does not
     * @param edits to the node's resources_available
     * @param failure absent if it ran well, and from a mom that is too old to say
     */
    @JsonTypeName("HookReport")
    record HookReport(
            String hook,
            @Nullable String offline,
            List<Edit> edits,
            @Nullable HookFailure failure) implements FromMom {
        public HookReport(String hook, @Nullable String offline, List<Edit> edits) {
            this(hook, offline, edits, null);
        }
    }

    /**
     * How a hook has failed.
     *
     * @param job absent at an event that is not about one
     */
    record HookFailure(HookEvent event, @Nullable Long job, String detail) {}

    /**
     * The mom has been told to stop, and its jobs run on. The server answers with {@link ToMom.Quit}.
     *
     * @param known its runs; it takes no others from now on
     */
    @JsonTypeName("Stopping")
    record Stopping(List<RunId> known) implements FromMom {}

    /**
     * Comes in the place of a hello, from what a mom has left behind when no server confirmed its {@link Stopping}. It is repeated
     * until the server answers, with {@link ToMom.Forget} for each run that it has given up and then {@link ToMom.Quit}.
     */
    @JsonTypeName("Stopped")
    record Stopped(String node, Hardware hardware, List<RunId> known) implements Greeting {}

    /** A GPU has been lost, or has come back. */
    @JsonTypeName("HardwareChanged")
    record HardwareChanged(Hardware hardware) implements FromMom {}

    /** Asks for a {@link ToMom.RequeueDelay}. */
    @JsonTypeName("AskRequeueDelay")
    record AskRequeueDelay() implements FromMom {}

    /** The answer to a {@link ToMom.OnStream}. */
    @JsonTypeName("Answer")
    record Answer(long id, Result result) implements FromMom {}

    /**
     * One running job's session, starting directory and usage.
     *
     * @param orphanedSeconds as in {@link Ended}, so far
     */
    record Sample(
            RunId run,
            long sessionId,
            String jobdir,
            Usage usage,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long orphanedSeconds) {
        public Sample(RunId run, long sessionId, String jobdir, Usage usage) {
            this(run, sessionId, jobdir, usage, 0);
        }
    }

    /** Why a run ended. */
    enum Cause {
        /** By itself. */
        EXITED,
        /** On the server's order. */
        STOPPED,
        /** At a limit, which its exit status names. */
        EXCEEDED,
        /** Its node was shut down or lost track of it. It is requeued if it is rerunnable. */
        INTERRUPTED,
        /** Its stage-in failed, and none of it ran. It waits before it is tried again. */
        NOT_STAGED,
        /** A hook has ruled that it must not run, here or anywhere. */
        ABORTED,
        /** The prologue has ended with the status that aborts a job. So do most commands that fail, so other nodes are asked too. */
        REFUSED,
        /** It could not be set up, and none of it ran. The fault may be the node's or the job's, as with an unknown user. */
        NOT_STARTED,
        /** The same, for a cause that no job can bring about, such as a full spool. */
        NODE_FAULT,
        /** The same, for a cause that says nothing against the node, such as a bad variable or a hook's wish. */
        DECLINED;

        /** Whether it is tried again elsewhere at once. */
        public boolean isFailedStart() {
            return this == REFUSED || this == NOT_STARTED || this == NODE_FAULT || this == DECLINED;
        }

        public boolean mayHaveRun() {
            return this != NOT_STAGED && this != ABORTED && !isFailedStart();
        }
    }
}
