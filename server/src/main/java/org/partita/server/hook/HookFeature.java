package org.partita.server.hook;

import org.partita.core.wire.FromMom;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.os.BlockingExecutor;

/** The site's hooks. The features whose requests they examine run them, through {@link ServerHooks}. */
public final class HookFeature implements Feature {
    public final ServerHooks serverHooks;
    public final MomHookFailureTracker momFailures;

    private final MomHookSender sender;

    public HookFeature(ServerKernel kernel, HookProgramRunner programs, BlockingExecutor blocking) {
        serverHooks = new ServerHooks(kernel.writer(), programs, blocking);
        momFailures = new MomHookFailureTracker(kernel.writer());
        sender = new MomHookSender(kernel.writer(), kernel.moms());
    }

    @Override
    public void register(ServerKernel kernel) {
        kernel.observe(sender);
        kernel.moms().on(FromMom.HookReport.class, (session, report) -> momFailures.onReport(session.node(), report));
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        new HookProgramRoutes(kernel.writer()).addTo(daemon.routes());
    }
}
