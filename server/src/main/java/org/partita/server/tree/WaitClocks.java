package org.partita.server.tree;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.state.Budgets;
import org.partita.core.state.Change;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.WaitHolds;
import org.partita.server.status.JobComments;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/** Keeps the walltime of a waiting job running while nothing that it waits for is running or free to start, or a budget cannot pay for the wait. */
public final class WaitClocks implements Observer {
    /** A look may read every job that a waiting one needs, so the next is put off by a second for each so many. */
    private static final int JOBS_A_SECOND = 20_000;

    private final Writer writer;
    private final Waits waits;
    private final JobComments comments;
    private long ticksToRest;

    public WaitClocks(Writer writer, Waits waits, JobComments comments) {
        this.writer = writer;
        this.waits = waits;
        this.comments = comments;
    }

    /** Call it once a second. */
    public void tick() {
        if (ticksToRest > 0) {
            ticksToRest--;
        } else if (!writer.view().kin().yielding().isEmpty()) {
            writer.execute(step -> {
                long seen = adjust(step, List.copyOf(step.state().kin().yielding()));
                ticksToRest = seen / JOBS_A_SECOND;
                return true;
            });
        }
    }

    /** A wait is judged as it begins, or one that is shorter than a tick would always be free. */
    @Override
    public void decided(Step step) {
        if (!step.state().kin().yielding().isEmpty()) {
            adjust(
                    step,
                    step.entries().stream()
                            .filter(entry -> entry.action() == Action.SUSPENDED)
                            .flatMap(entry -> entry.change() instanceof Change.PutJob put
                                    ? step.state().job(put.id()).stream()
                                    : Stream.empty())
                            .filter(job -> job.waitPhase() != Run.Wait.NONE)
                            .distinct()
                            .toList());
        }
    }

    @Override
    public void committed(List<Committed> changes) {}

    @Override
    public void reloaded() {
        ticksToRest = 0;
    }

    /** Returns how many jobs it has looked at. */
    private long adjust(Step step, List<Job> jobs) {
        WaitHolds.update(step, jobs);
        Budgets budgets = step.state().budgets();
        WaitProgress progress =
                new WaitProgress(new Needs(step.state(), waits), job -> comments.reason(step.state(), job));
        // Children come first, so that their parents find the answer known.
        jobs.stream()
                .flatMap(job -> step.state().job(job.id()).stream())
                .sorted(Comparator.comparingInt(Job::depth).reversed())
                .filter(job -> job.waitPhase() == Run.Wait.WAITING)
                .filter(job -> (progress.isPossibleFor(job)
                                && budgets.spentOnWait(job, step.now()).isEmpty())
                        == job.activeRun().orElseThrow().isTimedWhileWaiting())
                .limit(JobControl.MOST_JOBS)
                .toList()
                .forEach(job -> {
                    Run run = job.activeRun().orElseThrow();
                    step.put(
                            job.withRun(run.timed(!run.isTimedWhileWaiting(), step.now())),
                            Action.ADVANCED,
                            Entry.SERVER);
                });
        return progress.jobsSeen();
    }
}
