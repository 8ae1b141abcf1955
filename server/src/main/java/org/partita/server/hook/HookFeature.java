package org.partita.server.hook;

import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;

/** The site's hooks. The features whose requests they examine run them, through {@link ServerHooks}. */
public final class HookFeature implements Feature {
    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        new HookProgramRoutes(kernel.writer()).addTo(daemon.routes());
    }
}
