package org.partita.server.config.check;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.api.Alert;
import org.partita.core.api.ConfigCheckReport;
import org.partita.core.api.ConfigCheckReport.Finding;
import org.partita.core.attribute.Role;
import org.partita.core.state.ClusterState;
import org.partita.server.job.status.JobComments;

/**
 * One check of a cluster's configuration and jobs. Jobs are checked in slices, and the view may change between two
 * slices.
 */
public final class ConfigCheck {
    private static final int MAX_FINDINGS = 500;

    private final Findings findings = new Findings();
    private final UnrunnableJobCheck jobs;

    /** Runs the configuration checks, leaving out what the role may not read. */
    public ConfigCheck(ClusterState view, JobComments comments, Role role) {
        QueueNodeMap queueNodes = new QueueNodeMap(view);
        new ServerConfigCheck(view, findings).run(role);
        new QueueConfigCheck(view, queueNodes, findings).run();
        new NodeConfigCheck(view, queueNodes, findings).run();
        new LimitConfigCheck(view, queueNodes, findings).run();
        new BudgetConfigCheck(view, queueNodes, findings).run();
        jobs = new UnrunnableJobCheck(view, queueNodes, comments);
    }

    /** Checks the next slice of jobs, and returns whether more remain. */
    public boolean checkNextSlice() {
        return jobs.checkNextSlice();
    }

    public ConfigCheckReport report(List<Alert> alerts) {
        List<Finding> all = Stream.concat(findings.stream(), jobs.findings())
                .distinct()
                .sorted(Comparator.comparing(Finding::level))
                .toList();
        int shown = Math.min(all.size(), MAX_FINDINGS);
        return new ConfigCheckReport(all.subList(0, shown), all.size() - shown, alerts);
    }
}
