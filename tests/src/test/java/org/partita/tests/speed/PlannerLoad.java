package org.partita.tests.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.partita.core.cluster.Sched;
import org.partita.core.fixture.Build;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Request;
import org.partita.core.state.Change;
import org.partita.sched.plan.Decision;
import org.partita.sched.plan.Planner;
import org.partita.sched.view.View;

/** A scheduler's view of one-CPU nodes and as many waiting jobs. */
record PlannerLoad(View view, int size) {
    private static final long NOW = 1_000_000;
    private static final int DEPTH = 20;

    /** Idle nodes, and a one-CPU job for each. */
    static PlannerLoad idle(int size) {
        PlannerLoad load = nodes(size);
        IntStream.range(0, size).forEach(id -> load.put(load.job(id, 1, 3600)));
        return load;
    }

    /** A job runs on every node. Those that wait have 1 to 100 chunks, and no two jobs have the same walltime. */
    static PlannerLoad full(int size) {
        PlannerLoad load = nodes(size);
        Random random = new Random(1);
        List<Integer> walltimes =
                new ArrayList<>(IntStream.range(600, 600 + 2 * size).boxed().toList());
        Collections.shuffle(walltimes, random);
        for (int id = 0; id < 2 * size; id++) {
            int walltime = walltimes.get(id);
            load.put(
                    id < size
                            ? Build.start(load.view.state(), load.job(id, 1, walltime), NOW, "n" + id)
                            : load.job(id, 1 + random.nextInt(100), walltime));
        }
        return load;
    }

    Decision placeAll() {
        Decision decision = pass();
        assertThat(decision.starts()).hasSize(size);
        return decision;
    }

    Decision bookSome() {
        Decision decision = pass();
        assertThat(decision.topJobs()).hasSize(DEPTH);
        assertThat(decision.reasons()).hasSize(size);
        return decision;
    }

    private Decision pass() {
        return Planner.plan(view, List.of(), NOW, () -> false);
    }

    private static PlannerLoad nodes(int size) {
        View view = new View(Sched.DEFAULT, ZoneOffset.UTC);
        Build.cluster().asChanges().forEach(view::apply);
        view.apply(new Change.Put(Build.change(view.sched().orElseThrow())
                .set(PolicyAttributes.BACKFILL_DEPTH, Integer.toString(DEPTH))
                .build()));
        IntStream.range(0, size)
                .forEach(index -> view.apply(
                        new Change.Put(Build.node("n" + index).cpus(1).build())));
        return new PlannerLoad(view, size);
    }

    private Job job(int id, int chunks, int walltime) {
        Request request = Build.request(view.state().catalog(), "select=" + chunks + ":ncpus=1,walltime=" + walltime);
        return Job.submitted(id, Build.spec("alice", request), "workq", Holds.NONE, NOW);
    }

    private void put(Job job) {
        view.apply(new Change.PutJob(job));
    }
}
