package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.partita.core.cluster.Sched;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.ResourceRequest;
import org.partita.core.state.Change;
import org.partita.sched.plan.PassResult;
import org.partita.sched.plan.Planner;
import org.partita.sched.view.SchedulerView;

/** A scheduler's view of a cluster with one-CPU nodes and the same number of waiting jobs. */
record PlannerWorkload(SchedulerView view, int size) {
    private static final long NOW = 1_000_000;
    private static final int BACKFILL_DEPTH = 20;

    /** Creates idle nodes, with a one-CPU job for each. */
    static PlannerWorkload idle(int size) {
        PlannerWorkload load = nodes(size);
        IntStream.range(0, size).forEach(id -> load.put(load.job(id, 1, 3600)));
        return load;
    }

    /**
     * Creates nodes that each run a job. The waiting jobs have 1 to 100 chunks, and no two jobs have the same walltime.
     */
    static PlannerWorkload full(int size) {
        PlannerWorkload load = nodes(size);
        Random random = new Random(1);
        List<Integer> walltimes =
                new ArrayList<>(IntStream.range(600, 600 + 2 * size).boxed().toList());
        Collections.shuffle(walltimes, random);
        for (int id = 0; id < 2 * size; id++) {
            int walltime = walltimes.get(id);
            load.put(
                    id < size
                            ? ModelFixtures.started(load.view.state(), load.job(id, 1, walltime), NOW, "n" + id)
                            : load.job(id, 1 + random.nextInt(100), walltime));
        }
        return load;
    }

    PassResult planStartingAllJobs() {
        PassResult passResult = runPass();
        assertThat(passResult.starts()).hasSize(size);
        return passResult;
    }

    PassResult planBookingTopJobs() {
        PassResult passResult = runPass();
        assertThat(passResult.topJobs()).hasSize(BACKFILL_DEPTH);
        assertThat(passResult.reasons()).hasSize(size);
        return passResult;
    }

    private PassResult runPass() {
        return Planner.plan(view, List.of(), NOW, () -> false);
    }

    private static PlannerWorkload nodes(int size) {
        SchedulerView view = new SchedulerView(Sched.DEFAULT, ZoneOffset.UTC);
        ModelFixtures.cluster().asChanges().forEach(view::apply);
        view.apply(new Change.PutObject(ModelFixtures.builderFrom(view.sched().orElseThrow())
                .set(PolicyAttributes.BACKFILL_DEPTH, Integer.toString(BACKFILL_DEPTH))
                .build()));
        IntStream.range(0, size)
                .forEach(index -> view.apply(new Change.PutObject(
                        ModelFixtures.node("n" + index).cpus(1).build())));
        return new PlannerWorkload(view, size);
    }

    private Job job(int id, int chunks, int walltime) {
        ResourceRequest request =
                ModelFixtures.request(view.state().catalog(), "select=" + chunks + ":ncpus=1,walltime=" + walltime);
        return Job.submitted(id, ModelFixtures.spec("alice", request), "workq", Holds.NONE, NOW);
    }

    private void put(Job job) {
        view.apply(new Change.PutJob(job));
    }
}
