package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.ArrayList;
import java.util.List;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;

/** The table of plain qstat. */
final class DefaultJobLayout implements JobLayout {
    private static final String HEADER = """
            Job id            Name             User              %s S Queue
            ----------------  ---------------- ----------------  -------- - -----
            """;
    private static final String WIDE_HEADER = """
            Job id                         Name            User             %s S Queue
            -----------------------------  --------------- ---------------  -------- - ---------------
            """;

    private final OutputPrinter out;
    private final boolean percent;
    private final TextTable<ApiObject> table;

    /** With percent, the table shows how much of its time a job has used instead of its CPU time. */
    DefaultJobLayout(OutputPrinter out, boolean wide, boolean percent) {
        this.out = out;
        this.percent = percent;
        this.table = new TextTable<>(
                (wide ? WIDE_HEADER : HEADER).replace("%s", percent ? " % done " : "Time Use"),
                List.of(
                        TableColumn.left(wide ? 30 : 17, ApiObject::name),
                        TableColumn.truncating(wide ? 15 : 16, JobCells.text(NAME)),
                        TableColumn.truncating(wide ? 16 : 17, JobCells::user),
                        TableColumn.right(8, percent ? JobCells::percentDone : JobCells::cpuTime),
                        TableColumn.left(1, JobCells.text(STATE)),
                        TableColumn.truncating(wide ? 15 : 16, JobCells.text(QUEUE))));
    }

    @Override
    public List<Attribute<?>> requiredAttributes() {
        List<Attribute<?>> needs = new ArrayList<>(List.of(NAME, OWNER, RESOURCES_USED, STATE, QUEUE));
        if (percent) {
            needs.add(RESOURCE_LIST);
            needs.add(JobAttributes.ARRAY_STATE_COUNT);
        }
        return needs;
    }

    @Override
    public void add(ApiObject job) {
        table.add(job);
    }

    @Override
    public void end() {
        table.print(out);
    }
}
