package org.partita.core.job;

import org.jspecify.annotations.Nullable;
import org.partita.core.request.Request;

/**
 * What was submitted, apart from the script and the environment.
 *
 * @param startAfter the time before which it may not start
 * @param shell the -S list: path[@host][,...]
 */
public record JobSpec(
        String name,
        Owner owner,
        Request request,
        Output output,
        String project,
        @Nullable String account,
        int priority,
        boolean rerunnable,
        @Nullable Long startAfter,
        @Nullable String shell) {
    public static final String DEFAULT_PROJECT = "_pbs_project_default";

    public JobSpec with(Request changed) {
        return new JobSpec(name, owner, changed, output, project, account, priority, rerunnable, startAfter, shell);
    }
}
