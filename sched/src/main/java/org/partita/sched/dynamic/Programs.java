package org.partita.sched.dynamic;

import java.util.function.Consumer;
import org.partita.core.policy.DynamicResource;

/** Runs the programs of server_dyn_res. */
public interface Programs {
    /** How a run went. */
    sealed interface Result {}

    /** It succeeded, and this is its first line. */
    record Printed(String line) implements Result {}

    /** It was refused, failed or took too long. */
    record Failed(String why) implements Result {}

    /**
     * Returns at once, with a way to cancel the run.
     *
     * @param alarmSeconds 0 for no limit
     * @param done is called later, on the planning thread
     */
    Runnable start(DynamicResource source, long alarmSeconds, Consumer<Result> done);
}
