package org.partita.commands.qstat;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.resource.BuiltInResources;

/** The table of qstat --tree: each job indented under its parent, with what its whole subtree has used. */
final class TreeJobLayout implements JobLayout {
    private static final String HEADER = """
            Job id            Name             User              Time Use S Queue            Walltime Done
            ----------------  ---------------- ----------------  -------- - ---------------- -------- ----
            """;
    private static final String INDENT = "  ";

    private record Row(ApiObject job, int depth) {}

    private final OutputPrinter out;
    private final Map<Long, ApiObject> jobs = new LinkedHashMap<>();

    TreeJobLayout(OutputPrinter out) {
        this.out = out;
    }

    @Override
    public List<Attribute<?>> requiredAttributes() {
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
    public void add(ApiObject job) {
        jobs.put(JobIds.parse(job.name()).orElseThrow(), job);
    }

    @Override
    public void end() {
        Map<Optional<Long>, List<Long>> children =
                jobs.keySet().stream().collect(Collectors.groupingBy(this::listedParent));
        TextTable<Row> table = new TextTable<>(
                HEADER,
                List.of(
                        TableColumn.left(
                                17,
                                row -> INDENT.repeat(row.depth()) + row.job().name()),
                        TableColumn.truncating(
                                16, row -> JobCells.text(JobAttributes.NAME).apply(row.job())),
                        TableColumn.truncating(17, row -> JobCells.user(row.job())),
                        TableColumn.right(
                                8,
                                row -> subtreeUsage(row, BuiltInResources.CPUT).orElse("0")),
                        TableColumn.left(
                                1, row -> JobCells.text(JobAttributes.STATE).apply(row.job())),
                        TableColumn.truncating(
                                16, row -> JobCells.text(JobAttributes.QUEUE).apply(row.job())),
                        TableColumn.right(
                                8,
                                row -> subtreeUsage(row, BuiltInResources.WALLTIME)
                                        .orElse("0")),
                        TableColumn.right(
                                4,
                                row -> subtreeUsage(row, "finished")
                                        .flatMap(done ->
                                                subtreeUsage(row, "jobs").map(all -> done + "/" + all))
                                        .orElse(""))));
        addRows(table, children, Optional.empty(), 0);
        table.print(out);
    }

    private void addRows(
            TextTable<Row> table, Map<Optional<Long>, List<Long>> children, Optional<Long> parent, int depth) {
        for (long id : children.getOrDefault(parent, List.of())) {
            table.add(new Row(requireNonNull(jobs.get(id)), depth));
            addRows(table, children, Optional.of(id), depth + 1);
        }
    }

    /**
     * Returns the job under which this one is shown. The children of a subjob that is not listed appear under its
     * array.
     */
    private Optional<Long> listedParent(long id) {
        long head = JobIds.isSubjob(id)
                ? JobIds.numberOf(id)
                : requireNonNull(jobs.get(id))
                        .text(JobAttributes.PARENT)
                        .map(parent -> JobIds.parse(parent).orElseThrow())
                        .orElse(-1L);
        return Stream.of(head, JobIds.numberOf(head)).filter(jobs::containsKey).findFirst();
    }

    private static Optional<String> subtreeUsage(Row row, String resource) {
        return row.job()
                .resource(JobAttributes.TREE_USED, resource)
                .or(() -> row.job().resource(JobAttributes.RESOURCES_USED, resource));
    }
}
