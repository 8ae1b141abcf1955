package org.partita.server.job.run;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.util.Optional;
import java.util.function.LongFunction;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.job.command.SetJobAside;
import org.partita.server.node.StartFailureTracker;
import org.partita.server.state.JobPayload;
import org.partita.server.state.periodic.TickPhase;

/** The runs of jobs, from a scheduler's proposal to a mom's report of their end. */
public final class RunFeature implements Feature {
    public final RunDispatcher dispatcher;

    public RunFeature(
            ServerKernel kernel,
            StartFailureTracker startFailures,
            LongFunction<Future<Optional<JobPayload>>> payloads,
            MeterRegistry metrics) {
        new ProposalHandler(kernel.writer(), metrics).addTo(kernel.scheds());
        dispatcher = new RunDispatcher(
                kernel.writer(),
                kernel.moms(),
                startFailures,
                job -> payloads.apply(job)
                        .compose(found -> found.isPresent()
                                ? Future.succeededFuture(found)
                                : kernel.writer()
                                        .execute(new SetJobAside(job, "its script and environment cannot be read"))
                                        .map(found)));
    }

    @Override
    public void register(ServerKernel kernel) {
        kernel.observe(dispatcher);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, dispatcher::timeOutSisters);
    }
}
