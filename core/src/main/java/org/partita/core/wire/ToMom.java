package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.partita.core.cluster.Hook;
import org.partita.core.job.RunId;
import org.partita.core.json.PinnedFormat;
import org.partita.core.stream.StreamOperation;
import org.partita.core.stream.StreamSource;

/** The orders that the server sends to a mom. They are idempotent and may be resent, except for a {@link DeliverNotice}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/to-mom")
public sealed interface ToMom {
    /** Replaces the set of hooks that run on nodes. It comes before any other order on a connection. */
    @JsonTypeName("Hooks")
    record Hooks(List<Hook> hooks) implements ToMom {}

    /** Starts a run, unless the mom already knows it. */
    @JsonTypeName("Start")
    record Start(LaunchSpec launch) implements ToMom {}

    /** Suspends or resumes a run. */
    @JsonTypeName("Pause")
    record SetRunMode(RunId run, RunMode pace) implements ToMom {}

    /** Tells the mom to exit and leave its jobs running. */
    @JsonTypeName("Quit")
    record Quit() implements ToMom {}

    /**
     * Gives the server's node_fail_requeue timeout, which has not yet begun to run for this node. It comes after the
     * orders that answer a hello.
     */
    @JsonTypeName("RequeueDelay")
    record RequeueDelay(long seconds) implements ToMom {}

    /** Tells the mom that it may not serve its node, and must exit. */
    @JsonTypeName("Dismissed")
    record Dismissed(String why) implements ToMom {}

    /**
     * Tells the mom to end a run and report it. A run that never arrived is also reported as stopped.
     *
     * @param requeue whether the job will run again, so that nothing is to be staged out
     */
    @JsonTypeName("Stop")
    record Stop(RunId run, boolean requeue) implements ToMom {
        public Stop(RunId run) {
            this(run, false);
        }
    }
    /**
     * Passes a notice to a run that is in progress. A signal or a message is not idempotent, so it is sent only once.
     */
    @JsonTypeName("Tell")
    record DeliverNotice(RunId run, RunNotice notice) implements ToMom {}

    /**
     * Tells the mom to kill what is left of a run and drop all record of it. The server has stored the run's end, or
     * given the run up.
     */
    @JsonTypeName("Forget")
    record Forget(RunId run) implements ToMom {}

    /** A request about a stream, which gets one {@link FromMom.StreamResponse} with the same id. */
    sealed interface StreamRequest extends ToMom {
        long id();

        RunId run();

        /** Returns the hex digits that identify the stream within its run. */
        String name();
    }

    @JsonTypeName("OpenStream")
    record OpenStream(long id, RunId run, String name, StreamSource source) implements StreamRequest {}

    @JsonTypeName("MoveStream")
    record OperateOnStream(long id, RunId run, String name, StreamOperation move) implements StreamRequest {}
}
