package org.partita.mom.hook;

import org.jspecify.annotations.Nullable;
import org.partita.core.hook.HookJobDescription;
import org.partita.core.job.RunId;
import org.partita.core.json.PinnedFormat;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.LaunchSpec;

/**
 * What is stored about one run for its epilogue and end hooks.
 *
 * @param primary whether this node runs the job's script
 * @param end null until the run has ended or has been prevented from starting
 * @param session the job's session id, or 0 if it did not start
 * @param over whether the epilogue and the end hooks have run
 */
@PinnedFormat("spool/hook-run")
record HookRunState(
        RunId run,
        HookJobDescription job,
        boolean primary,
        @Nullable Ended end,
        long session,
        boolean over) {
    static HookRunState of(LaunchSpec launch) {
        HookJobDescription job = HookJobDescription.of(
                launch.jobId(),
                launch.queue(),
                launch.spec(),
                launch.placement(),
                launch.input().variables());
        return new HookRunState(launch.run(), job, !launch.isSister(), null, 0, false);
    }

    HookRunState withEnd(Ended how, long inSession) {
        return new HookRunState(run, job, primary, how, inSession, false);
    }

    HookRunState withHooksFinished() {
        return new HookRunState(run, job, primary, end, session, true);
    }
}
