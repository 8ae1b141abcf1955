package org.partita.server.event;

import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.state.writer.ReadView;

/** The stream of committed changes that programs follow. */
public final class EventFeature implements Feature {
    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        ReadView readView = kernel.writer();
        EventLogReader log = new EventLogReader(
                daemon.queryPool(), () -> readView.view().server().name());
        EventFeed feed = new EventFeed(daemon.vertx(), log::read, readView::revision);
        kernel.observe(feed);
        new EventStreamRoute(readView, feed).addTo(daemon.routes());
    }
}
