package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.fit.UnreadableConfigCheck;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;

/** No job starts while a stored object that may govern it, such as a hook or a budget, cannot be read. */
final class ReadableConfigRule implements StartRule {
    @Override
    public Optional<Reason> check(ClusterState state, Job job, long now) {
        return UnreadableConfigCheck.checkStart(state, job);
    }
}
