package org.partita.server.config;

import java.util.List;
import java.util.function.Supplier;
import org.partita.core.api.Alert;
import org.partita.server.accounting.BudgetRecounter;
import org.partita.server.config.check.ConfigAuditRoutes;
import org.partita.server.config.check.ConfigChangeLog;
import org.partita.server.config.command.InitializeCluster;
import org.partita.server.config.command.RenewBudgets;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.job.status.JobComments;
import org.partita.server.security.UserAclResolver;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.state.writer.Writer;

/** The objects that qmgr manages, the schedulers' policies, and the check of the configuration. */
public record ConfigFeature(
        BudgetRecounter recounter, JobComments comments, Supplier<List<Alert>> alerts, UserAclResolver userAcls)
        implements Feature {
    @Override
    public void register(ServerKernel kernel) {
        new PolicyUploadHandler(kernel.writer()).addTo(kernel.scheds());
        kernel.tasks().executeEverySecond(TickPhase.DEADLINES, RenewBudgets::new);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        Writer writer = kernel.writer();
        daemon.lease()
                .onAcquired(
                        () -> writer.execute(new InitializeCluster(daemon.conf().server())));
        FirstPassBarrier firstPass = new FirstPassBarrier(kernel.scheds(), kernel.timers());
        kernel.observe(firstPass);
        ConfigObjectWriter status = new ConfigObjectWriter(writer.serverIdentity(), kernel.scheds()::isServing);
        new SchedulerPolicyRoutes(writer, kernel.questions()).addTo(daemon.routes());
        new ConfigObjectRoutes(writer, status, recounter, firstPass, userAcls).addTo(daemon.routes());
        new ConfigAuditRoutes(writer, new ConfigChangeLog(daemon.queryPool()), comments, alerts).addTo(daemon.routes());
        new SchedulerSnapshotRoute(writer, writer.serverIdentity().zone()).addTo(daemon.routes());
    }
}
