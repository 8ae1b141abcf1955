package org.partita.server.backup;

import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Server;
import org.partita.core.error.Fatal;
import org.partita.core.home.Versioned;
import org.partita.core.json.Json;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.Flag;
import org.partita.server.postgres.Database;
import org.partita.server.postgres.Failures;

/** Builds a backup's schema beside the cluster's, and puts it in that one's place in a single transaction. */
public final class Restore implements AutoCloseable {
    /** How many job numbers are left out when nothing says how many were given after the backup. */
    public static final long GAP = 10_000_000;

    private static final String DRAFT = "partita_restoring";

    /** Loading is several times faster without them, and the order of the tables does not matter. */
    private static final String KEYS_AND_INDEXES = """
            SELECT unnest(ARRAY[
              format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
              format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))])
            FROM pg_constraint WHERE connamespace = ?::regnamespace AND contype = 'f'
            UNION ALL
            SELECT unnest(ARRAY[format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)])
            FROM pg_index JOIN pg_class ON oid = indexrelid WHERE relnamespace = ?::regnamespace AND NOT indisunique""";

    /** The clock is ahead of any epoch or revision that was counted up to, also after earlier restores. */
    private static final String ADVANCE = """
            WITH advanced AS (
              UPDATE partita_restoring.lease SET holder = '', expires_at = '-infinity', next_job_id = ?,
                epoch = greatest(epoch + 1, ?, extract(epoch FROM now()) * 1000),
                revision = greatest(revision + 1, ?, extract(epoch FROM now()) * 1000000)
              RETURNING revision)
            INSERT INTO partita_restoring.restores (revision, taken_at, holds_jobs) SELECT revision, to_timestamp(?), ? FROM advanced
            RETURNING revision""";

    /** What the replaced database no longer admits must not come back. */
    private static final String REVOKE_AGAIN = """
            DELETE FROM partita_restoring.tokens WHERE sha256 NOT IN (SELECT sha256 FROM partita.tokens);
            DELETE FROM partita_restoring.invitations WHERE sha256 NOT IN (SELECT sha256 FROM partita.invitations);
            UPDATE partita_restoring.hosts SET revoked_at = now()
            WHERE revoked_at IS NULL AND sha256 NOT IN (SELECT sha256 FROM partita.hosts WHERE revoked_at IS NULL)""";

    private final BackupFile backup;
    private final Database database;
    private final Session session;

    private interface Work<T> {
        T run() throws SQLException, IOException;
    }

    public Restore(BackupFile backup, Database database) {
        this.backup = backup;
        this.database = database;
        session = trying(() -> new Session(database));
    }

    /** Whether the backup's cluster is there. It fails if another is, or if a server other than the given one is active. */
    public boolean findsCluster(String ownServer) {
        return trying(() -> {
            Optional<String> cluster = session.cluster();
            if (cluster.isPresent() && !cluster.get().equals(backup.manifest().cluster())) {
                throw new Fatal(
                        "the database holds another cluster than the backup's; restore into a new --home, or an empty database");
            }
            if (cluster.isPresent()) {
                for (String holder : session.list(
                        "SELECT holder FROM partita.lease WHERE expires_at > clock_timestamp() AND holder <> ?",
                        ownServer)) {
                    throw new Fatal(
                            "the server of " + holder + " is using the database; run 'partita down' there first");
                }
            }
            session.commit();
            return cluster.isPresent();
        });
    }

    /** The cluster can go on meanwhile. The draft has the backup's own version of the schema. */
    public void load() {
        trying(() -> {
            if (session.list("SELECT 1 WHERE pg_try_advisory_lock(hashtext(?))", DRAFT)
                    .isEmpty()) {
                throw new Fatal("another restore into this database is under way");
            }
            dropDraft();
            database.migrate(DRAFT, backup.manifest().schema());
            try {
                fill();
            } catch (SQLException | IOException e) {
                session.rollback();
                dropDraft();
                throw e;
            }
            return true;
        });
    }

    /**
     * Marks the draft as a copy, unless it is said to be live or replaces a cluster that is. Call it after {@link #load}.
     *
     * @return whether it will be live
     */
    public boolean markUnlessLive(boolean saidLive) {
        return trying(() -> {
            boolean live = saidLive || (session.cluster().isPresent() && isLive(Database.SCHEMA));
            for (Server server : servers(DRAFT)) {
                Settings settings = live
                        ? server.settings().without(RestoredCopy.MARK)
                        : server.settings().with(RestoredCopy.MARK, new Flag(true));
                session.list(
                        "UPDATE " + DRAFT + ".servers SET record = ?::json RETURNING name",
                        Json.text(server.with(settings)));
            }
            session.commit();
            return live;
        });
    }

    /**
     * Replaces the cluster's state, and returns the number of the next job.
     *
     * @param leastNumber for that job, in place of the {@link #GAP}
     * @param holdsJobs whether the jobs that wait may have run since
     */
    public long replace(@Nullable Long leastNumber, boolean holdsJobs) {
        database.migrate(DRAFT, Versioned.SCHEMA.current());
        return trying(() -> {
            session.run("SET lock_timeout = '30s'");
            boolean exists = session.cluster().isPresent();
            String lease = " FROM " + (exists ? Database.SCHEMA : DRAFT) + ".lease FOR UPDATE";
            long next = Math.max(
                    session.number("SELECT next_job_id" + lease),
                    session.number("SELECT next_job_id FROM " + DRAFT + ".lease"));
            next = leastNumber != null ? Math.max(next, leastNumber) : exists ? next : next + GAP;
            if (exists) {
                session.run(REVOKE_AGAIN);
            }
            // Only a cluster that is moved still owes the backup's mail. Any other has gone on since, and has sent it.
            if (holdsJobs || !isLive(DRAFT)) {
                session.run("DELETE FROM " + DRAFT + ".pending_mail");
            }
            session.list(
                    ADVANCE,
                    next,
                    session.number("SELECT epoch + 1" + lease),
                    session.number("SELECT revision + 1" + lease),
                    backup.manifest().takenAt(),
                    holdsJobs);
            adopt();
            return next;
        });
    }

    /** Makes the draft the cluster's schema, as it is. */
    public void adopt() {
        trying(() -> {
            session.run("DROP SCHEMA IF EXISTS partita CASCADE; ALTER SCHEMA " + DRAFT + " RENAME TO partita");
            session.commit();
            return true;
        });
    }

    @Override
    public void close() {
        try {
            session.close();
        } catch (SQLException e) {
            throw new Fatal("cannot leave the database (" + Failures.cause(e) + ")", e);
        }
    }

    private boolean isLive(String schema) throws SQLException {
        return servers(schema).stream().allMatch(server -> RestoredCopy.isLive(server.settings()));
    }

    private List<Server> servers(String schema) throws SQLException {
        return session.list("SELECT record FROM " + schema + ".servers").stream()
                .map(text -> Json.read(text, Server.class))
                .toList();
    }

    private void fill() throws SQLException, IOException {
        List<String> pairs = session.list(KEYS_AND_INDEXES, DRAFT, DRAFT);
        for (int drop = 0; drop < pairs.size(); drop += 2) {
            session.run(pairs.get(drop));
        }
        for (Manifest.Table table : backup.manifest().tables()) {
            session.run("TRUNCATE " + DRAFT + "." + Session.quoted(table.name()));
            try (InputStream rows = backup.rows(table)) {
                long count = session.copier()
                        .copyIn(
                                "COPY " + Session.target(DRAFT, table.name(), table.columns()) + " FROM STDIN (FREEZE)",
                                rows);
                if (count != table.rows()) {
                    throw new IOException(
                            "the table " + table.name() + " has " + count + " of its " + table.rows() + " rows");
                }
            }
            session.run("ANALYZE " + DRAFT + "." + Session.quoted(table.name()));
        }
        for (int add = 1; add < pairs.size(); add += 2) {
            session.run(pairs.get(add));
        }
        for (Map.Entry<String, Long> sequence : backup.manifest().sequences().entrySet()) {
            session.list(
                    "SELECT setval(?::regclass, ?)",
                    DRAFT + "." + Session.quoted(sequence.getKey()),
                    sequence.getValue());
        }
        session.commit();
    }

    private void dropDraft() throws SQLException {
        session.run("DROP SCHEMA IF EXISTS " + DRAFT + " CASCADE");
        session.commit();
    }

    private static <T> T trying(Work<T> work) {
        try {
            return work.run();
        } catch (SQLException | IOException e) {
            throw new Fatal(
                    "nothing was restored (" + Failures.cause(e) + "); mend that, or restore into an empty database",
                    e);
        }
    }
}
