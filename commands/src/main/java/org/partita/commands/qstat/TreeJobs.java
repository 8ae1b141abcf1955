package org.partita.commands.qstat;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.Table;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.resource.BuiltIn;

/** The table of qstat --tree: each job indented under its parent, with what its whole subtree has used. */
final class TreeJobs implements JobLayout {
    private static final String HEADER = """
            Job id            Name             User              Time Use S Queue            Walltime Done
            ----------------  ---------------- ----------------  -------- - ---------------- -------- ----
            """;
    private static final String INDENT = "  ";

    private record Row(Status job, int depth) {}

    private final Printer out;
    private final Map<Long, Status> jobs = new LinkedHashMap<>();

    TreeJobs(Printer out) {
        this.out = out;
    }

    @Override
    public List<Attribute<?>> needs() {
        return List.of(
                JobAttributes.NAME,
                JobAttributes.OWNER,
                JobAttributes.RESOURCES_USED,
                JobAttributes.STATE,
                JobAttributes.QUEUE,
                JobAttributes.PARENT,
                JobAttributes.TREE_USED);
    }

    @Override
    public void add(Status job) {
        jobs.put(JobIds.number(job.name()).orElseThrow(), job);
    }

    @Override
    public void end() {
        Map<Optional<Long>, List<Long>> children = jobs.keySet().stream().collect(Collectors.groupingBy(this::above));
        Table<Row> table = new Table<>(
                HEADER,
                List.of(
                        Column.left(
                                17,
                                row -> INDENT.repeat(row.depth()) + row.job().name()),
                        Column.cut(16, row -> JobCells.text(JobAttributes.NAME).apply(row.job())),
                        Column.cut(17, row -> JobCells.user(row.job())),
                        Column.right(8, row -> summed(row, BuiltIn.CPUT).orElse("0")),
                        Column.left(1, row -> JobCells.text(JobAttributes.STATE).apply(row.job())),
                        Column.cut(16, row -> JobCells.text(JobAttributes.QUEUE).apply(row.job())),
                        Column.right(8, row -> summed(row, BuiltIn.WALLTIME).orElse("0")),
                        Column.right(
                                4,
                                row -> summed(row, "finished")
                                        .flatMap(done -> summed(row, "jobs").map(all -> done + "/" + all))
                                        .orElse(""))));
        addRows(table, children, Optional.empty(), 0);
        table.print(out);
    }

    private void addRows(Table<Row> table, Map<Optional<Long>, List<Long>> children, Optional<Long> parent, int depth) {
        for (long id : children.getOrDefault(parent, List.of())) {
            table.add(new Row(requireNonNull(jobs.get(id)), depth));
            addRows(table, children, Optional.of(id), depth + 1);
        }
    }

    /** A subjob that is not listed leaves its children to its array. */
    private Optional<Long> above(long id) {
        long head = JobIds.isSubjob(id)
                ? JobIds.numberOf(id)
                : requireNonNull(jobs.get(id))
                        .text(JobAttributes.PARENT)
                        .map(parent -> JobIds.number(parent).orElseThrow())
                        .orElse(-1L);
        return Stream.of(head, JobIds.numberOf(head)).filter(jobs::containsKey).findFirst();
    }

    private static Optional<String> summed(Row row, String resource) {
        return row.job()
                .resource(JobAttributes.TREE_USED, resource)
                .or(() -> row.job().resource(JobAttributes.RESOURCES_USED, resource));
    }
}
