package org.partita.server.dashboard;

import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;

/** The web pages, and the overview that they show. */
public final class DashboardFeature implements Feature {
    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        new OverviewRoutes(kernel.writer(), kernel.scheds(), kernel.questions(), kernel.timers())
                .addTo(daemon.routes());
        DashboardAssets.addTo(daemon.routes());
    }
}
