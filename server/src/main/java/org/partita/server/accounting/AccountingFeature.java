package org.partita.server.accounting;

import java.time.ZoneId;
import org.partita.server.accounting.report.ReportRoutes;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.state.periodic.PeriodicTasks;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.state.writer.Writer;

/** What is charged, and the accounting log and reports that show it. */
public final class AccountingFeature implements Feature {
    public final BudgetRecounter recounter;

    public AccountingFeature(ServerKernel kernel, ChargeHistory charges) {
        recounter = new BudgetRecounter(kernel.writer(), charges);
    }

    @Override
    public void register(ServerKernel kernel) {
        IdleTimeMeter meter = new IdleTimeMeter(kernel.writer(), kernel.scheds()::topJobs);
        kernel.observe(meter);
        kernel.observe(recounter);
        kernel.tasks().everySecond(TickPhase.MEASURE, meter::tick);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        Writer writer = kernel.writer();
        ZoneId zone = writer.serverIdentity().zone();
        AccountingLogWriter log = new AccountingLogWriter(
                daemon.vertx(),
                new PendingAccountingLines(daemon.queryPool()),
                daemon.conf().home().accountingLog(),
                zone);
        kernel.observe(log);
        kernel.tasks()
                .everySecond(
                        TickPhase.FOLLOW_UP,
                        PeriodicTasks.nonOverlapping("write the accounting log", log::writePending));
        new BudgetBalanceRoute(writer).addTo(daemon.routes());
        new ReportRoutes(daemon.vertx(), writer, daemon.queryPool().newReportPool(), zone).addTo(daemon.routes());
    }
}
