package org.partita.server.store;

import static java.util.Objects.requireNonNull;

import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobSpec;
import org.partita.core.job.JobState;
import org.partita.core.job.OutputSpec;
import org.partita.core.job.Owner;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.Script;
import org.partita.core.job.TreePosition;
import org.partita.core.json.Json;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.server.store.postgres.DatabaseErrors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Parses the JSON records in rows, so that an unreadable record affects nothing else. An unreadable job or object is
 * replaced by a placeholder, because others refer to it and it must be possible to delete it. The row stays unchanged
 * until the placeholder is changed.
 */
public final class StoredRecordReader {
    /** The columns of the jobs table that {@link #readJob} needs. */
    public static final String JOB_COLUMNS = """
            record::text, id, name, owner, queue, extract(epoch FROM submitted_at)::int8, extract(epoch FROM finished_at)::int8,
            exit_status, parent_id, root_id""";

    static final String UNREADABLE = "its stored record cannot be read";

    private static final String CENTURY = "876000:00:00";
    private static final Logger LOG = LoggerFactory.getLogger(StoredRecordReader.class);

    /** No node has this name, so a placeholder that is released still does not run. */
    private static final ResourceRequest UNSATISFIABLE_REQUEST = new ResourceRequestBuilder(
                    new ResourceCatalog(List.of()), Resources.NONE, Resources.NONE)
            .build(Resources.NONE.with(BuiltInResources.VNODE, new Text("(unreadable)")));

    private StoredRecordReader() {}

    /** Returns empty, and logs the cause, if the reader throws. */
    public static <T> Optional<T> tryRead(String what, Supplier<T> reader) {
        try {
            return Optional.of(reader.get());
        } catch (RuntimeException e) {
            LOG.warn("Cannot read the record of {}: {}", what, Text.excerpt(DatabaseErrors.rootCauseMessage(e), 200));
            return Optional.empty();
        }
    }

    /** The check must throw if the record lacks a required part, which JSON parsing alone does not detect. */
    public static <T> Optional<T> read(String what, String json, Class<T> type, Consumer<T> check) {
        return tryRead(what, () -> {
            T read = Json.read(json, type);
            check.accept(read);
            return read;
        });
    }

    public static Job readJob(Row row) {
        long id = row.getLong(1);
        return read("job " + JobIds.formatShort(id), row.getString(0), Job.class, job -> {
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

    static Optional<ConfigObject> readObject(ObjectKind kind, String name, String json) {
        return read(kind.keyword() + " " + name, json, ConfigObject.class, object -> {
            require(object.kind() == kind && object.name().equals(name));
            kind.table()
                    .all()
                    .forEach(attribute -> requireNonNull(object.settings().find(attribute)));
        });
    }

    /** Returns the attributes that say what an object applies to, and so what its placeholder must keep blocked. */
    static List<Attribute<?>> scopeAttributes(ObjectKind kind) {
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
     * Returns a placeholder that fails closed: it allows nothing that the lost settings may have refused. With no
     * attribute set, a queue neither accepts nor starts jobs, a scheduler does not schedule, and a partition neither
     * lends nor borrows.
     */
    static ConfigObject placeholder(ObjectKind kind, String name) {
        Settings marked = Settings.NONE.with(UnreadableMark.ATTRIBUTE, "True");
        return switch (kind) {
            // The lost settings may have kept users out, kept jobs private or kept history for long, so the placeholder
            // does all three.
            case SERVER ->
                new Server(
                        name,
                        marked.with(AclKind.USER.enableAttribute(), "True")
                                .with(Server.QUERY_OTHER_JOBS, "False")
                                .with(Server.HISTORY_DURATION, CENTURY)
                                .with(Server.EVENT_DURATION, CENTURY));
            case RESOURCE -> new CustomResource(name, marked);
            case PARTITION -> new Partition(name, Settings.NONE);
            case SCHED -> new Sched(name, Settings.NONE.with(Sched.RESV_ENABLE, "False"));
            // The user access list is enabled, because even a disabled queue lets guests into its partition.
            case QUEUE ->
                new Queue(
                        name, Settings.NONE.with(Queue.TYPE, "Execution").with(AclKind.USER.enableAttribute(), "True"));
            case NODE ->
                Node.neverConnected(name, 0)
                        .with(Settings.NONE.with(Node.STATE, "offline").with(Node.COMMENT, UNREADABLE));
            case ACCESS -> new AccessRule(name, marked);
            case HOOK -> new Hook(name, marked, Script.NONE);
            case BUDGET -> new Budget(name, marked, Budget.CurrentPeriod.NONE);
        };
    }

    /** Builds a placeholder job from the row's other columns. */
    private static Job placeholder(long id, Row row) {
        String user = row.getString(3);
        JobSpec spec = new JobSpec(
                row.getString(2),
                new Owner(user, List.of(user), "unknown"),
                UNSATISFIABLE_REQUEST,
                new OutputSpec("/dev/null", "/dev/null", "n", "n"),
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
            job = job.withLineage(new TreePosition(row.getLong(8), row.getLong(9), 1, 0));
        }
        return finished == null
                ? job.afterSetAside(UNREADABLE, submitted)
                : job.withState(
                                new JobState.Finished(
                                        null, new JobOutcome(finished, row.getInteger(7), ResourceUsage.NONE, null)),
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
