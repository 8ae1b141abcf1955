package org.partita.mom.hook;

import org.jspecify.annotations.Nullable;
import org.partita.core.hook.Description;
import org.partita.core.job.RunId;
import org.partita.core.json.PinnedFormat;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.Launch;

/**
 * What is kept of one run for the programs that follow it.
 *
 * @param primary whether this node runs the script
 * @param end absent until the run has ended, or has been kept from starting
 * @param session 0 unless it started
 * @param over whether those programs have run
 */
@PinnedFormat("spool/hook-run")
record Visit(
        RunId run,
        Description job,
        boolean primary,
        @Nullable Ended end,
        long session,
        boolean over) {
    static Visit of(Launch launch) {
        Description job = Description.of(
                launch.jobId(),
                launch.queue(),
                launch.spec(),
                launch.placement(),
                launch.input().variables());
        return new Visit(launch.run(), job, !launch.isSister(), null, 0, false);
    }

    Visit ended(Ended how, long inSession) {
        return new Visit(run, job, primary, how, inSession, false);
    }

    Visit finished() {
        return new Visit(run, job, primary, end, session, true);
    }
}
