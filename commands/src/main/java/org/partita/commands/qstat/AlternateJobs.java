package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.Table;
import org.partita.core.attribute.Attribute;
import org.partita.core.resource.BuiltIn;

/** The table of qstat -a and its relatives. */
final class AlternateJobs implements JobLayout {
    private static final String HEADINGS = """
            Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
            --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
            """;
    private static final String WIDE_HEADINGS = """
            Job ID                         Username        Queue           Jobname         SessID   NDS  TSK   Memory Time  S Time
            ------------------------------ --------------- --------------- --------------- -------- ---- ----- ------ ----- - -----
            """;
    private static final String REQUESTED = "Req'd  Req'd   ";

    private final Printer out;
    private final JobNotes notes;
    private final @Nullable StartEstimates estimates;
    private final Table<Status> table;
    private final List<Status> unsorted = new ArrayList<>();
    private String title = "";

    /** With estimates, it shows when jobs should start instead of how long they have run. */
    AlternateJobs(Printer out, boolean wide, SizeUnit unit, JobNotes notes, @Nullable StartEstimates estimates) {
        this.out = out;
        this.notes = notes;
        this.estimates = estimates;
        this.table = new Table<>(
                header(wide ? WIDE_HEADINGS : HEADINGS, estimates != null),
                List.of(
                        Column.left(wide ? 30 : 15, Status::name),
                        Column.cut(wide ? 15 : 8, JobCells::user),
                        Column.cut(wide ? 15 : 8, JobCells.text(QUEUE)),
                        Column.cut(wide ? 15 : 10, JobCells.text(NAME)),
                        Column.right(wide ? 8 : 6, JobCells.text(SESSION_ID)),
                        Column.right(wide ? 4 : 3, JobCells.requested(BuiltIn.NODECT)),
                        Column.right(wide ? 5 : 3, JobCells.requested(BuiltIn.NCPUS)),
                        Column.right(
                                6,
                                job -> job.resource(RESOURCE_LIST, BuiltIn.MEM)
                                        .map(unit::show)
                                        .orElse(JobCells.NONE)),
                        Column.right(5, JobCells::requestedTime),
                        Column.left(1, JobCells.text(STATE)),
                        Column.right(5, estimates == null ? JobCells::elapsedTime : estimates::cell)));
    }

    private static String header(String headings, boolean estimated) {
        String margin = " ".repeat(headings.indexOf("Memory"));
        return estimated
                ? margin + " ".repeat(REQUESTED.length()) + "Est\n" + margin + REQUESTED + "Start\n" + headings
                : margin + REQUESTED + "Elap\n" + headings;
    }

    @Override
    public List<Attribute<?>> needs() {
        List<Attribute<?>> needs = new ArrayList<>(List.of(OWNER, QUEUE, NAME, SESSION_ID, RESOURCE_LIST, STATE));
        needs.addAll(estimates == null ? List.of(RESOURCES_USED) : List.of(STARTED, ESTIMATED_START));
        needs.addAll(notes.needs());
        return needs;
    }

    @Override
    public void begin(String server, Optional<String> comment) {
        title = "\n" + server + ": " + comment.orElse("") + "\n";
    }

    @Override
    public void add(Status job) {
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

    private void addRow(Status job) {
        table.add(job, notes.of(job));
    }
}
