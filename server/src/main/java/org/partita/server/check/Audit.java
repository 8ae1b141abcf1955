package org.partita.server.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.api.Alert;
import org.partita.core.api.CheckReport;
import org.partita.core.api.CheckReport.Finding;
import org.partita.core.attribute.Role;
import org.partita.core.state.ClusterState;
import org.partita.server.status.JobComments;

/** One audit of a cluster. It takes the jobs in slices, between which the view may change. */
public final class Audit {
    private static final int MOST_FINDINGS = 500;

    private final List<Finding> findings = new ArrayList<>();
    private final JobCheck jobs;

    /** It leaves out what the role may not read. */
    public Audit(ClusterState view, JobComments comments, Role role) {
        Layout layout = new Layout(view);
        new ServerCheck(view, findings::add).run(role);
        new QueueCheck(view, layout, findings::add).run();
        new NodeCheck(view, layout, findings::add).run();
        new LimitCheck(view, layout, findings::add).run();
        new BudgetCheck(view, layout, findings::add).run();
        jobs = new JobCheck(view, layout, comments);
    }

    /** Returns whether there is more to do. */
    public boolean advance() {
        return jobs.advance();
    }

    public CheckReport report(List<Alert> alerts) {
        List<Finding> all = Stream.concat(findings.stream(), jobs.findings())
                .distinct()
                .sorted(Comparator.comparing(Finding::level))
                .toList();
        int shown = Math.min(all.size(), MOST_FINDINGS);
        return new CheckReport(all.subList(0, shown), all.size() - shown, alerts);
    }
}
