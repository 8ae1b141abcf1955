package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.partita.core.cluster.Hook;
import org.partita.core.job.RunId;
import org.partita.core.json.PinnedFormat;
import org.partita.core.stream.Move;
import org.partita.core.stream.Source;

/** The server's orders to a mom. Each may be repeated, and has its effect once. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/to-mom")
public sealed interface ToMom {
    /** These are now all the hooks that run on nodes. It comes before any other order on a connection. */
    @JsonTypeName("Hooks")
    record Hooks(List<Hook> hooks) implements ToMom {}

    /** Run this, unless that run is known already. */
    @JsonTypeName("Start")
    record Start(Launch launch) implements ToMom {}

    /** Suspend this run, or let it go on. */
    @JsonTypeName("Pause")
    record Pause(RunId run, Pace pace) implements ToMom {}

    /** Exit, and leave the jobs running. */
    @JsonTypeName("Quit")
    record Quit() implements ToMom {}

    /** The server's node_fail_requeue, which has yet to begin for this node. It comes after the orders that follow from a hello. */
    @JsonTypeName("RequeueDelay")
    record RequeueDelay(long seconds) implements ToMom {}

    /** This mom may not speak for its node, and must exit. */
    @JsonTypeName("Dismissed")
    record Dismissed(String why) implements ToMom {}

    /**
     * End this run and report it. A run that never arrived is reported as stopped, too.
     *
     * @param requeue whether the job will run again, so that nothing is to be staged out
     */
    @JsonTypeName("Stop")
    record Stop(RunId run, boolean requeue) implements ToMom {
        public Stop(RunId run) {
            this(run, false);
        }
    }
    /** Pass this on to a run that is going. A signal or a message has its effect each time, so it is sent once. */
    @JsonTypeName("Tell")
    record Tell(RunId run, Notice notice) implements ToMom {}

    /** The server has stored this run's end, or given it up. Kill what is left of it and drop all record of it. */
    @JsonTypeName("Forget")
    record Forget(RunId run) implements ToMom {}

    /** A question about a stream, which gets one {@link FromMom.Answer} with its id. */
    sealed interface OnStream extends ToMom {
        long id();

        RunId run();

        /** Hex digits that tell it from the run's other streams. */
        String name();
    }

    @JsonTypeName("OpenStream")
    record OpenStream(long id, RunId run, String name, Source source) implements OnStream {}

    @JsonTypeName("MoveStream")
    record MoveStream(long id, RunId run, String name, Move move) implements OnStream {}
}
