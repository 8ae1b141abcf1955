package org.partita.server.link;

import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.partita.server.hook.MomHookFailureTracker;
import org.partita.server.hook.MomHookSender;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.node.MomRegistrar;
import org.partita.server.node.StartFailureTracker;
import org.partita.server.state.JobPayload;
import org.partita.server.state.writer.Writer;

/** The links to moms, with the features that register nodes, send hooks and dispatch runs. */
final class MomLinksFixture {
    final MomLinks links;
    final MomRegistrar registrar;
    final RunDispatcher runs;

    MomLinksFixture(Writer writer, LongFunction<Future<Optional<JobPayload>>> payloads) {
        links = new MomLinks(writer);
        MomHookSender hooks = new MomHookSender(writer, links);
        runs = new RunDispatcher(
                writer, links, new StartFailureTracker(writer, new MomHookFailureTracker(writer)), payloads);
        registrar = new MomRegistrar(writer, links);
        List.of(links, hooks, runs).forEach(writer::addObserver);
    }
}
