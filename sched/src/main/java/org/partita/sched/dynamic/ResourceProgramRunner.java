package org.partita.sched.dynamic;

import java.util.function.Consumer;
import org.partita.core.policy.DynamicResource;

/** Runs the programs of server_dyn_res. */
public interface ResourceProgramRunner {
    /** The outcome of one run of a program. */
    sealed interface Result {}

    /** The program succeeded and printed this first line. */
    record Printed(String line) implements Result {}

    /** The program was not allowed to run, failed or timed out. */
    record Failed(String why) implements Result {}

    /**
     * Starts a program without waiting for it, and returns an action that cancels the run.
     *
     * @param timeoutSeconds 0 for no timeout
     * @param done is called later, on the planning thread
     */
    Runnable start(DynamicResource source, long timeoutSeconds, Consumer<Result> done);
}
