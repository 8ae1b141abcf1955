package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bodies of the routes that move, reorder, rerun, signal, write to and run jobs. */
public interface JobOrder {
    List<String> ids();

    /** Moves waiting jobs to a queue. */
    record Move(List<String> ids, String queue) implements JobOrder {}

    /** Has two waiting jobs change places. */
    record Swap(List<String> ids) implements JobOrder {}

    /** Ends running jobs and queues them again; with force, without waiting for their nodes. */
    record Rerun(List<String> ids, boolean force) implements JobOrder {}

    /** Suspends or resumes. */
    record Plain(List<String> ids) implements JobOrder {}

    /** Sends a signal, given by its name or its number. */
    record Signal(List<String> ids, String signal) implements JobOrder {}

    /** Writes a line to standard error, or to the streams that are named. */
    record Message(List<String> ids, String text, boolean stdout, boolean stderr) implements JobOrder {}

    /** Starts jobs now: on the nodes of an exec_vnode, or else where their scheduler finds or makes room. */
    record Run(List<String> ids, @Nullable String execVnode) implements JobOrder {}
}
