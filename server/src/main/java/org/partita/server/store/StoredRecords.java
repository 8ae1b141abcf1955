package org.partita.server.store;

import static java.util.Objects.requireNonNull;

import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobSpec;
import org.partita.core.job.JobState;
import org.partita.core.job.Lineage;
import org.partita.core.job.Outcome;
import org.partita.core.job.Output;
import org.partita.core.job.Owner;
import org.partita.core.job.Script;
import org.partita.core.job.Usage;
import org.partita.core.json.Json;
import org.partita.core.request.Request;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.server.machine.job.SetAside;
import org.partita.server.postgres.Failures;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the records in rows, so that one that is unreadable costs only itself. A job or an object is replaced by a placeholder, since
 * others refer to it and it has to be deletable. The row stays as it is until the placeholder is changed.
 */
final class StoredRecords {
    /** What {@link #job} needs of the table jobs. */
    static final String JOB_COLUMNS = """
            record::text, id, name, owner, queue, extract(epoch FROM submitted_at)::int8, extract(epoch FROM finished_at)::int8,
            exit_status, parent_id, root_id""";

    static final String UNREADABLE = "its stored record cannot be read";

    private static final String A_CENTURY = "876000:00:00";
    private static final Logger LOG = LoggerFactory.getLogger(StoredRecords.class);

    /** No node has this name, so a placeholder that is released still does not run. */
    private static final Request NOWHERE = new Requests(new Catalog(List.of()), Resources.NONE, Resources.NONE)
            .build(Resources.NONE.with(BuiltIn.VNODE, new Text("(unreadable)")));

    private StoredRecords() {}

    /** Gives nothing, and logs why, if the reader fails. */
    static <T> Optional<T> attempt(String what, Supplier<T> reader) {
        try {
            return Optional.of(reader.get());
        } catch (RuntimeException e) {
            LOG.warn("Cannot read the record of {}: {}", what, Text.excerpt(Failures.cause(e), 200));
            return Optional.empty();
        }
    }

    /** The check throws if the record lacks a part that JSON can leave out. */
    static <T> Optional<T> read(String what, String json, Class<T> type, Consumer<T> check) {
        return attempt(what, () -> {
            T read = Json.read(json, type);
            check.accept(read);
            return read;
        });
    }

    static Job job(Row row) {
        long id = row.getLong(1);
        return read("job " + JobIds.brief(id), row.getString(0), Job.class, job -> {
                    JobSpec spec = job.spec();
                    require(job.id() == id && !spec.owner().groups().isEmpty());
                    requireAll(spec.name(), spec.owner().user(), spec.output(), job.state());
                    requireAll(
                            job.request().resources(),
                            job.request().place(),
                            job.request().select());
                    job.activeRun()
                            .ifPresent(run ->
                                    requireAll(run.pooled(), run.placement().firstMom()));
                    require(job.outcome().isPresent() == (row.getLong(6) != null));
                })
                .orElseGet(() -> placeholder(id, row));
    }

    static Optional<Configured> object(Kind kind, String name, String json) {
        return read(kind.word() + " " + name, json, Configured.class, object -> {
            require(object.kind() == kind && object.name().equals(name));
            kind.table()
                    .all()
                    .forEach(attribute -> requireNonNull(object.settings().find(attribute)));
        });
    }

    /** The attributes that say what an object governs, and so what its placeholder has to keep closed. */
    static List<Attribute<?>> scopeOf(Kind kind) {
        return switch (kind) {
            case RESOURCE -> List.of(CustomResource.TYPE, CustomResource.FLAG);
            case SCHED -> List.of(Sched.PARTITIONS);
            case QUEUE -> List.of(Queue.PARTITION);
            case ACCESS -> List.of(AccessRule.NODES_WITH);
            case HOOK -> List.of(Hook.EVENT, Hook.ENABLED);
            case BUDGET -> List.of(Budget.USER, Budget.GROUP, Budget.PROJECT);
            case SERVER, PARTITION, NODE -> List.of();
        };
    }

    /**
     * It allows nothing that the lost settings may have refused. With no attribute set, a queue neither takes nor starts jobs, a scheduler
     * does not schedule, and a partition neither lends nor borrows.
     */
    static Configured placeholder(Kind kind, String name) {
        Settings marked = Settings.NONE.with(UnreadableMark.MARK, "True");
        return switch (kind) {
            // What the lost settings kept out, kept private or kept in history has to stay so.
            case SERVER ->
                new Server(
                        name,
                        marked.with(Gate.USER.enable(), "True")
                                .with(Server.QUERY_OTHER_JOBS, "False")
                                .with(Server.HISTORY_DURATION, A_CENTURY)
                                .with(Server.EVENT_DURATION, A_CENTURY));
            case RESOURCE -> new CustomResource(name, marked);
            case PARTITION -> new Partition(name, Settings.NONE);
            case SCHED -> new Sched(name, Settings.NONE.with(Sched.RESV_ENABLE, "False"));
            // Even a disabled queue lets guests into its partition.
            case QUEUE ->
                new Queue(name, Settings.NONE.with(Queue.TYPE, "Execution").with(Gate.USER.enable(), "True"));
            case NODE ->
                Node.unseen(name, 0)
                        .with(Settings.NONE.with(Node.STATE, "offline").with(Node.COMMENT, UNREADABLE));
            case ACCESS -> new AccessRule(name, marked);
            case HOOK -> new Hook(name, marked, Script.NONE);
            case BUDGET -> new Budget(name, marked, Budget.Term.NONE);
        };
    }

    /** What the other columns say of it. */
    private static Job placeholder(long id, Row row) {
        String user = row.getString(3);
        JobSpec spec = new JobSpec(
                row.getString(2),
                new Owner(user, List.of(user), "unknown"),
                NOWHERE,
                new Output("/dev/null", "/dev/null", "n", "n"),
                JobSpec.DEFAULT_PROJECT,
                null,
                0,
                false,
                null,
                Settings.NONE);
        long submitted = row.getLong(5);
        Long finished = row.getLong(6);
        Job job = Job.submitted(id, spec, row.getString(4), Holds.NONE, submitted);
        if (row.getLong(8) != null) {
            job = job.withLineage(new Lineage(row.getLong(8), row.getLong(9), 1, 0));
        }
        return finished == null
                ? SetAside.marked(job, UNREADABLE, submitted)
                : job.in(
                                new JobState.Finished(null, new Outcome(finished, row.getInteger(7), Usage.NONE, null)),
                                finished)
                        .withComment("finished, and " + UNREADABLE);
    }

    private static void requireAll(Object... parts) {
        for (Object part : parts) {
            requireNonNull(part, "a part is missing");
        }
    }

    private static void require(boolean agrees) {
        if (!agrees) {
            throw new IllegalStateException("it does not agree with its row");
        }
    }
}
