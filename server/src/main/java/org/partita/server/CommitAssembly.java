package org.partita.server;

import java.util.List;
import org.partita.server.accounting.MeteredTimeRows;
import org.partita.server.accounting.NodeHistoryRows;
import org.partita.server.accounting.PendingAccountingLines;
import org.partita.server.accounting.RunRows;
import org.partita.server.accounting.record.AccountingRecords;
import org.partita.server.config.check.AttributeChange;
import org.partita.server.config.check.ConfigChangeLog;
import org.partita.server.job.command.CascadingChanges;
import org.partita.server.job.command.SetJobAside;
import org.partita.server.job.store.JobPayloadStore;
import org.partita.server.mail.OwnerMailNotifier;
import org.partita.server.mail.PendingMail;
import org.partita.server.state.writer.WriterRules;
import org.partita.server.store.FeatureTables;

/** What the features add to each command and each commit. The daemon, the simulation and the tests all use these. */
public final class CommitAssembly {
    public static final WriterRules RULES = new WriterRules(
            List.of(AccountingRecords::of, AttributeChange::of, OwnerMailNotifier::mailsFor),
            CascadingChanges::arePending,
            CascadingChanges::applyNextBatch,
            SetJobAside::new);

    public static final List<FeatureTables> TABLES = List.of(
            JobPayloadStore::addTo,
            NodeHistoryRows::addTo,
            MeteredTimeRows::addTo,
            new RunRows(),
            PendingAccountingLines::addTo,
            PendingMail::addTo,
            ConfigChangeLog::addTo);

    private CommitAssembly() {}
}
