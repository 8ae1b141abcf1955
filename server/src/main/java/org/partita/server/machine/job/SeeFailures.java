package org.partita.server.machine.job;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.Members;
import org.partita.core.job.RunId;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * Notes that a job has waited for some children, so that their failures are no longer its own. Replies with those that failed.
 *
 * @param named the children that it named and that have failed; absent if it waited for all
 */
public record SeeFailures(
        RunId run, @Nullable Set<Long> named, @Nullable String key) implements Command<List<Long>> {
    @Override
    public List<Long> decide(Step step) {
        Job job = step.state()
                .job(run.job())
                .filter(found -> found.isRunning(run))
                .orElseThrow(ErrorCode.BAD_STATE::refusal);
        Members members = job.members().afterWait(named, key);
        if (!members.equals(job.members())) {
            step.put(job.withMembers(members), Action.ADVANCED, Entry.SERVER);
        }
        return members.failures().stream()
                .filter(Members.Failure::seen)
                .map(Members.Failure::job)
                .toList();
    }
}
