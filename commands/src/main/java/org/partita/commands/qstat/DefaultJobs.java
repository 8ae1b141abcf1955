package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.ArrayList;
import java.util.List;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.Table;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;

/** The table of plain qstat. */
final class DefaultJobs implements JobLayout {
    private static final String HEADER = """
            Job id            Name             User              %s S Queue
            ----------------  ---------------- ----------------  -------- - -----
            """;
    private static final String WIDE_HEADER = """
            Job id                         Name            User             %s S Queue
            -----------------------------  --------------- ---------------  -------- - ---------------
            """;

    private final Printer out;
    private final boolean percent;
    private final Table<Status> table;

    /** With percent, it shows how much of its time a job has used instead of its CPU time. */
    DefaultJobs(Printer out, boolean wide, boolean percent) {
        this.out = out;
        this.percent = percent;
        this.table = new Table<>(
                (wide ? WIDE_HEADER : HEADER).replace("%s", percent ? " % done " : "Time Use"),
                List.of(
                        Column.left(wide ? 30 : 17, Status::name),
                        Column.cut(wide ? 15 : 16, JobCells.text(NAME)),
                        Column.cut(wide ? 16 : 17, JobCells::user),
                        Column.right(8, percent ? JobCells::percentDone : JobCells::cpuTime),
                        Column.left(1, JobCells.text(STATE)),
                        Column.cut(wide ? 15 : 16, JobCells.text(QUEUE))));
    }

    @Override
    public List<Attribute<?>> needs() {
        List<Attribute<?>> needs = new ArrayList<>(List.of(NAME, OWNER, RESOURCES_USED, STATE, QUEUE));
        if (percent) {
            needs.add(RESOURCE_LIST);
            needs.add(JobAttributes.ARRAY_STATE_COUNT);
        }
        return needs;
    }

    @Override
    public void add(Status job) {
        table.add(job);
    }

    @Override
    public void end() {
        table.print(out);
    }
}
