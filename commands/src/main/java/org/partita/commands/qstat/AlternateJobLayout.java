package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.attribute.Attribute;
import org.partita.core.resource.BuiltInResources;

/** The table of qstat -a, and of the other options that select the alternate layout. */
final class AlternateJobLayout implements JobLayout {
    private static final String HEADINGS = """
            Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
            --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
            """;
    private static final String WIDE_HEADINGS = """
            Job ID                         Username        Queue           Jobname         SessID   NDS  TSK   Memory Time  S Time
            ------------------------------ --------------- --------------- --------------- -------- ---- ----- ------ ----- - -----
            """;
    private static final String REQUESTED = "Req'd  Req'd   ";

    private final OutputPrinter out;
    private final JobRowNotes notes;
    private final @Nullable EstimatedStartColumn estimates;
    private final TextTable<ApiObject> table;
    private final List<ApiObject> unsorted = new ArrayList<>();
    private String title = "";

    /** With estimates, the table shows when jobs should start instead of how long they have run. */
    AlternateJobLayout(
            OutputPrinter out,
            boolean wide,
            MemoryDisplayUnit unit,
            JobRowNotes notes,
            @Nullable EstimatedStartColumn estimates) {
        this.out = out;
        this.notes = notes;
        this.estimates = estimates;
        this.table = new TextTable<>(
                header(wide ? WIDE_HEADINGS : HEADINGS, estimates != null),
                List.of(
                        TableColumn.left(wide ? 30 : 15, ApiObject::name),
                        TableColumn.truncating(wide ? 15 : 8, JobCells::user),
                        TableColumn.truncating(wide ? 15 : 8, JobCells.text(QUEUE)),
                        TableColumn.truncating(wide ? 15 : 10, JobCells.text(NAME)),
                        TableColumn.right(wide ? 8 : 6, JobCells.text(SESSION_ID)),
                        TableColumn.right(wide ? 4 : 3, JobCells.requested(BuiltInResources.NODECT)),
                        TableColumn.right(wide ? 5 : 3, JobCells.requested(BuiltInResources.NCPUS)),
                        TableColumn.right(
                                6,
                                job -> job.resource(RESOURCE_LIST, BuiltInResources.MEM)
                                        .map(unit::format)
                                        .orElse(JobCells.NONE)),
                        TableColumn.right(5, JobCells::requestedTime),
                        TableColumn.left(1, JobCells.text(STATE)),
                        TableColumn.right(5, estimates == null ? JobCells::elapsedTime : estimates::cell)));
    }

    private static String header(String headings, boolean estimated) {
        String margin = " ".repeat(headings.indexOf("Memory"));
        return estimated
                ? margin + " ".repeat(REQUESTED.length()) + "Est\n" + margin + REQUESTED + "Start\n" + headings
                : margin + REQUESTED + "Elap\n" + headings;
    }

    @Override
    public List<Attribute<?>> requiredAttributes() {
        List<Attribute<?>> needs = new ArrayList<>(List.of(OWNER, QUEUE, NAME, SESSION_ID, RESOURCE_LIST, STATE));
        needs.addAll(estimates == null ? List.of(RESOURCES_USED) : List.of(STARTED, ESTIMATED_START));
        needs.addAll(notes.requiredAttributes());
        return needs;
    }

    @Override
    public void begin(String server, Optional<String> comment) {
        title = "\n" + server + ": " + comment.orElse("") + "\n";
    }

    @Override
    public void add(ApiObject job) {
        if (estimates == null) {
            addRow(job);
        } else {
            unsorted.add(job);
        }
    }

    @Override
    public void end() {
        if (estimates != null) {
            unsorted.stream().sorted(estimates.order()).forEach(this::addRow);
        }
        if (!table.isEmpty()) {
            out.print(title);
            table.print(out);
        }
    }

    private void addRow(ApiObject job) {
        table.add(job, notes.format(job));
    }
}
