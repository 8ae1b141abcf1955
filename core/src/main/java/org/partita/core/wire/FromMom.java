package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.home.FormatVersion;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.json.PinnedFormat;
import org.partita.core.stream.StreamResult;

/** The messages that a mom sends to the server. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/from-mom")
public sealed interface FromMom {
    /** A message that can open a connection. */
    sealed interface Greeting extends FromMom {
        String node();

        NodeHardware hardware();
    }

    /**
     * The first message on each connection. It lists every run that the mom has not been told to forget.
     *
     * @param protocol the version of the mom's link protocol; 0 from a mom that is too old to send it
     */
    @JsonTypeName("Hello")
    record Hello(String node, NodeHardware hardware, List<RunId> running, List<Ended> ended, int protocol)
            implements Greeting {
        public Hello(String node, NodeHardware hardware, List<RunId> running, List<Ended> ended) {
            this(node, hardware, running, ended, FormatVersion.LINK.current());
        }

        public Set<RunId> knownRuns() {
            Set<RunId> known = new LinkedHashSet<>(running);
            ended.forEach(end -> known.add(end.run()));
            return known;
        }
    }

    /**
     * Lists every run that the mom is responsible for. It is sent periodically, so that the server can reconcile its
     * state with the mom's.
     */
    @JsonTypeName("Roll")
    record RunInventory(List<ActiveRun> running, List<Ended> ended) implements FromMom {
        public static final Duration PERIOD = Duration.ofSeconds(30);
    }

    /** A run that has not ended, with the mode that it was ordered into and whether it is being stopped. */
    record ActiveRun(RunId run, RunMode pace, boolean stopping) {}

    /** The usage of running jobs. It is sent when a job starts and every few seconds, and is not stored. */
    @JsonTypeName("Progress")
    record Progress(List<UsageSample> samples) implements FromMom {}

    /**
     * Reports that a run has ended, all its processes are gone and its output is complete.
     *
     * @param endedAt seconds since 1970
     * @param detail what went wrong, worded for the job's comment
     * @param stagedOut whether its output and stageout files were delivered; absent if it never started
     * @param orphanedSeconds how long its shepherd kept it suspended because no mom was running
     */
    @JsonTypeName("Ended")
    record Ended(
            RunId run,
            EndCause cause,
            int exitStatus,
            ResourceUsage usage,
            long endedAt,
            @Nullable String detail,
            @Nullable Boolean stagedOut,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long orphanedSeconds)
            implements FromMom {
        public Ended(
                RunId run,
                EndCause cause,
                int exitStatus,
                ResourceUsage usage,
                long endedAt,
                @Nullable String detail,
                @Nullable Boolean stagedOut) {
            this(run, cause, exitStatus, usage, endedAt, detail, stagedOut, 0);
        }

        public Ended(
                RunId run, EndCause cause, int exitStatus, ResourceUsage usage, long endedAt, @Nullable String detail) {
            this(run, cause, exitStatus, usage, endedAt, detail, null);
        }

        /**
         * Returns whether the run is known to have ended before it opened its output. That is unknown after an
         * interruption, which may have lost the record.
         */
        public boolean endedBeforeOpeningOutput() {
            return stagedOut == null && cause != EndCause.INTERRUPTED;
        }
    }

    /**
     * Reports the result of a hook on this node.
     *
     * @param offline why the hook keeps the node offline; absent if it does not
     * @param edits changes to the node's resources_available
     * @param failure absent if the hook succeeded, and from a mom that is too old to send it
     */
    @JsonTypeName("HookReport")
    record HookReport(
            String hook,
            @Nullable String offline,
            List<AttributeEdit> edits,
            @Nullable HookFailure failure) implements FromMom {
        public HookReport(String hook, @Nullable String offline, List<AttributeEdit> edits) {
            this(hook, offline, edits, null);
        }
    }

    /**
     * Describes a hook's failure.
     *
     * @param job absent if the event is not about a job
     */
    record HookFailure(HookEvent event, @Nullable Long job, String detail) {}

    /**
     * Reports that the mom has been told to stop, while its jobs keep running. The server answers with
     * {@link ToMom.Quit}.
     *
     * @param known the mom's runs; it accepts no others from now on
     */
    @JsonTypeName("Stopping")
    record Stopping(List<RunId> known) implements FromMom {}

    /**
     * Sent instead of a hello by the stop notifier, which a mom leaves behind when no server confirmed its
     * {@link Stopping}. It is retried until the server answers, with {@link ToMom.Forget} for each run that it has
     * given up and then {@link ToMom.Quit}.
     */
    @JsonTypeName("Stopped")
    record Stopped(String node, NodeHardware hardware, List<RunId> known) implements Greeting {}

    /** A GPU has been lost, or has come back. */
    @JsonTypeName("HardwareChanged")
    record HardwareChanged(NodeHardware hardware) implements FromMom {}

    /** Asks for a {@link ToMom.RequeueDelay}. */
    @JsonTypeName("AskRequeueDelay")
    record AskRequeueDelay() implements FromMom {}

    /** The answer to a {@link ToMom.StreamRequest}. */
    @JsonTypeName("Answer")
    record StreamResponse(long id, StreamResult result) implements FromMom {}

    /**
     * One running job's session, starting directory and usage.
     *
     * @param orphanedSeconds as in {@link Ended}, so far
     */
    record UsageSample(
            RunId run,
            long sessionId,
            String jobdir,
            ResourceUsage usage,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long orphanedSeconds) {
        public UsageSample(RunId run, long sessionId, String jobdir, ResourceUsage usage) {
            this(run, sessionId, jobdir, usage, 0);
        }
    }

    /** Why a run ended. */
    enum EndCause {
        /** The run ended by itself. */
        EXITED,
        /** The server ordered the run to stop. */
        STOPPED,
        /** The run exceeded a limit, which its exit status identifies. */
        EXCEEDED,
        /** The run's node was shut down or lost track of it. The job is requeued if it is rerunnable. */
        INTERRUPTED,
        /** Stage-in failed, and the job did not run. It is retried after a delay. */
        NOT_STAGED,
        /** A hook decided that the job must not run, here or on any other node. */
        ABORTED,
        /**
         * The prologue ended with the status that aborts a job. Most commands that fail end with the same status, so
         * other nodes are tried too.
         */
        REFUSED,
        /**
         * The run could not be set up, and the job did not run. The fault may be the node's or the job's, as with an
         * unknown user.
         */
        NOT_STARTED,
        /** The run could not be set up, for a reason that no job can cause, such as a full spool. */
        NODE_FAULT,
        /**
         * The run could not be set up, for a reason that is not the node's fault, such as a bad variable or a hook's
         * request.
         */
        DECLINED;

        /** Returns whether the start failed in such a way that the job is retried on another node at once. */
        public boolean isFailedStart() {
            return this == REFUSED || this == NOT_STARTED || this == NODE_FAULT || this == DECLINED;
        }

        public boolean mayHaveRun() {
            return this != NOT_STAGED && this != ABORTED && !isFailedStart();
        }
    }
}
