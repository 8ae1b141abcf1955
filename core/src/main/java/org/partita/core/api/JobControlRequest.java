package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/** The request bodies of the routes that move, reorder, rerun, suspend, resume, signal, write to and run jobs. */
public interface JobControlRequest {
    List<String> ids();

    @ApiSchema(name = "JobOrderMove", description = "The body that moves waiting jobs to a queue.")
    record Move(List<String> ids, String queue) implements JobControlRequest {}

    @ApiSchema(name = "JobOrderSwap", description = "The body that has two waiting jobs change places.")
    record Swap(List<String> ids) implements JobControlRequest {}

    @ApiSchema(
            name = "JobOrderRerun",
            description =
                    "The body that ends running jobs and queues them again; with force, without waiting for their nodes.")
    record Rerun(List<String> ids, boolean force) implements JobControlRequest {}

    @ApiSchema(name = "JobOrderPlain", description = "The body that suspends or resumes jobs.")
    record SuspendOrResume(List<String> ids) implements JobControlRequest {}

    @ApiSchema(
            name = "JobOrderSignal",
            description = "The body that sends jobs a signal, given by its name or its number.")
    record Signal(List<String> ids, String signal) implements JobControlRequest {}

    @ApiSchema(
            name = "JobOrderMessage",
            description = "The body that writes a line to the standard error of jobs, or to the streams that it names.")
    record Message(List<String> ids, String text, boolean stdout, boolean stderr) implements JobControlRequest {}

    @ApiSchema(
            name = "JobOrderRun",
            description =
                    "The body that starts jobs now: on the nodes of an exec_vnode, or else where their scheduler finds or makes room.")
    record Run(List<String> ids, @Nullable String execVnode) implements JobControlRequest {}
}
