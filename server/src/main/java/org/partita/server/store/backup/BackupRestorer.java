package org.partita.server.store.backup;

import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Server;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.json.Json;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.value.BooleanValue;
import org.partita.server.store.postgres.DatabaseErrors;
import org.partita.server.store.postgres.PostgresDatabase;

/**
 * Restores a backup: loads it into a staging schema beside the cluster's, and then swaps the two in a single
 * transaction.
 */
public final class BackupRestorer implements AutoCloseable {
    /** How many job numbers are skipped when it is unknown how many were issued after the backup. */
    public static final long JOB_ID_GAP = 10_000_000;

    private static final String STAGING_SCHEMA = "partita_restoring";

    /**
     * Lists pairs of statements that drop and recreate each foreign key and non-unique index. Without those, loading is
     * several times faster and the order of the tables does not matter.
     */
    private static final String KEYS_AND_INDEXES_SQL = """
            SELECT unnest(ARRAY[
              format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
              format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))])
            FROM pg_constraint WHERE connamespace = ?::regnamespace AND contype = 'f'
            UNION ALL
            SELECT unnest(ARRAY[format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)])
            FROM pg_index JOIN pg_class ON oid = indexrelid WHERE relnamespace = ?::regnamespace AND NOT indisunique""";

    /**
     * Advances the epoch and the revision to at least the clock's value, which is ahead of any that was reached by
     * counting, even after earlier restores.
     */
    private static final String ADVANCE_COUNTERS_SQL = """
            WITH advanced AS (
              UPDATE partita_restoring.lease SET holder = '', expires_at = '-infinity', next_job_id = ?,
                epoch = greatest(epoch + 1, ?, extract(epoch FROM now()) * 1000),
                revision = greatest(revision + 1, ?, extract(epoch FROM now()) * 1000000)
              RETURNING revision)
            INSERT INTO partita_restoring.restores (revision, taken_at, holds_jobs) SELECT revision, to_timestamp(?), ? FROM advanced
            RETURNING revision""";

    /** Tokens, invitations and hosts that the replaced database no longer accepts must stay revoked. */
    private static final String REAPPLY_REVOCATIONS_SQL = """
            DELETE FROM partita_restoring.tokens WHERE sha256 NOT IN (SELECT sha256 FROM partita.tokens);
            DELETE FROM partita_restoring.invitations WHERE sha256 NOT IN (SELECT sha256 FROM partita.invitations);
            UPDATE partita_restoring.hosts SET revoked_at = now()
            WHERE revoked_at IS NULL AND sha256 NOT IN (SELECT sha256 FROM partita.hosts WHERE revoked_at IS NULL)""";

    private final BackupFile backup;
    private final PostgresDatabase database;
    private final BackupConnection connection;

    private interface SqlAction<T> {
        T run() throws SQLException, IOException;
    }

    public BackupRestorer(BackupFile backup, PostgresDatabase database) {
        this.backup = backup;
        this.database = database;
        connection = runOrFail(() -> new BackupConnection(database));
    }

    /**
     * Returns whether the database already holds the backup's cluster. Fails if it holds another cluster, or if a
     * server other than the given one has the lease.
     */
    public boolean hasSameCluster(String ownServer) {
        return runOrFail(() -> {
            Optional<String> cluster = connection.clusterId();
            if (cluster.isPresent() && !cluster.get().equals(backup.manifest().cluster())) {
                throw new FatalException(
                        "the database holds another cluster than the backup's; restore into a new --home, or an empty database");
            }
            if (cluster.isPresent()) {
                for (String holder : connection.queryStrings(
                        "SELECT holder FROM partita.lease WHERE expires_at > clock_timestamp() AND holder <> ?",
                        ownServer)) {
                    throw new FatalException(
                            "the server of " + holder + " is using the database; run 'partita down' there first");
                }
            }
            connection.commit();
            return cluster.isPresent();
        });
    }

    /**
     * Loads the backup into the staging schema, at the backup's own schema version. The cluster can keep running
     * meanwhile.
     */
    public void loadStagingSchema() {
        runOrFail(() -> {
            if (connection
                    .queryStrings("SELECT 1 WHERE pg_try_advisory_lock(hashtext(?))", STAGING_SCHEMA)
                    .isEmpty()) {
                throw new FatalException("another restore into this database is under way");
            }
            dropStagingSchema();
            database.migrate(STAGING_SCHEMA, backup.manifest().schema());
            try {
                copyTablesIn();
            } catch (SQLException | IOException e) {
                connection.rollback();
                dropStagingSchema();
                throw e;
            }
            return true;
        });
    }

    /**
     * Marks the staged cluster as a copy, unless the caller declares it live or it replaces a live cluster. Call this
     * after {@link #loadStagingSchema}.
     *
     * @return whether the restored cluster will be live
     */
    public boolean markAsCopyUnlessLive(boolean declaredLive) {
        return runOrFail(() -> {
            boolean live = declaredLive || (connection.clusterId().isPresent() && isLive(PostgresDatabase.SCHEMA));
            for (Server server : servers(STAGING_SCHEMA)) {
                Settings settings = live
                        ? server.settings().without(RestoredCopy.ATTRIBUTE)
                        : server.settings().with(RestoredCopy.ATTRIBUTE, new BooleanValue(true));
                connection.queryStrings(
                        "UPDATE " + STAGING_SCHEMA + ".servers SET record = ?::json RETURNING name",
                        Json.text(server.with(settings)));
            }
            connection.commit();
            return live;
        });
    }

    /**
     * Replaces the cluster's state, and returns the number of the next job.
     *
     * @param minNextJobId the minimum number for that job, used instead of the {@link #JOB_ID_GAP}
     * @param holdsJobs whether to hold the waiting jobs, because they may have run since the backup
     */
    public long replaceCluster(@Nullable Long minNextJobId, boolean holdsJobs) {
        database.migrate(STAGING_SCHEMA, FormatVersion.SCHEMA.current());
        return runOrFail(() -> {
            connection.execute("SET lock_timeout = '30s'");
            boolean exists = connection.clusterId().isPresent();
            String lease = " FROM " + (exists ? PostgresDatabase.SCHEMA : STAGING_SCHEMA) + ".lease FOR UPDATE";
            long next = Math.max(
                    connection.queryLong("SELECT next_job_id" + lease),
                    connection.queryLong("SELECT next_job_id FROM " + STAGING_SCHEMA + ".lease"));
            next = minNextJobId != null ? Math.max(next, minNextJobId) : exists ? next : next + JOB_ID_GAP;
            if (exists) {
                connection.execute(REAPPLY_REVOCATIONS_SQL);
            }
            // Only a cluster that is moved still owes the backup's mail. Any other has gone on since, and has sent it.
            if (holdsJobs || !isLive(STAGING_SCHEMA)) {
                connection.execute("DELETE FROM " + STAGING_SCHEMA + ".pending_mail");
            }
            connection.queryStrings(
                    ADVANCE_COUNTERS_SQL,
                    next,
                    connection.queryLong("SELECT epoch + 1" + lease),
                    connection.queryLong("SELECT revision + 1" + lease),
                    backup.manifest().takenAt(),
                    holdsJobs);
            swapInStagingSchema();
            return next;
        });
    }

    /** Makes the staging schema the cluster's schema, without changing its contents. */
    public void swapInStagingSchema() {
        runOrFail(() -> {
            connection.execute(
                    "DROP SCHEMA IF EXISTS partita CASCADE; ALTER SCHEMA " + STAGING_SCHEMA + " RENAME TO partita");
            connection.commit();
            return true;
        });
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new FatalException("cannot leave the database (" + DatabaseErrors.rootCauseMessage(e) + ")", e);
        }
    }

    private boolean isLive(String schema) throws SQLException {
        return servers(schema).stream().allMatch(server -> RestoredCopy.isLive(server.settings()));
    }

    private List<Server> servers(String schema) throws SQLException {
        return connection.queryStrings("SELECT record FROM " + schema + ".servers").stream()
                .map(text -> Json.read(text, Server.class))
                .toList();
    }

    private void copyTablesIn() throws SQLException, IOException {
        List<String> pairs = connection.queryStrings(KEYS_AND_INDEXES_SQL, STAGING_SCHEMA, STAGING_SCHEMA);
        for (int drop = 0; drop < pairs.size(); drop += 2) {
            connection.execute(pairs.get(drop));
        }
        for (BackupManifest.Table table : backup.manifest().tables()) {
            connection.execute("TRUNCATE " + STAGING_SCHEMA + "." + BackupConnection.quoteIdentifier(table.name()));
            try (InputStream rows = backup.openTable(table)) {
                long count = connection
                        .copyManager()
                        .copyIn(
                                "COPY " + BackupConnection.copyTarget(STAGING_SCHEMA, table.name(), table.columns())
                                        + " FROM STDIN (FREEZE)",
                                rows);
                if (count != table.rows()) {
                    throw new IOException(
                            "the table " + table.name() + " has " + count + " of its " + table.rows() + " rows");
                }
            }
            connection.execute("ANALYZE " + STAGING_SCHEMA + "." + BackupConnection.quoteIdentifier(table.name()));
        }
        for (int add = 1; add < pairs.size(); add += 2) {
            connection.execute(pairs.get(add));
        }
        for (Map.Entry<String, Long> sequence : backup.manifest().sequences().entrySet()) {
            connection.queryStrings(
                    "SELECT setval(?::regclass, ?)",
                    STAGING_SCHEMA + "." + BackupConnection.quoteIdentifier(sequence.getKey()),
                    sequence.getValue());
        }
        connection.commit();
    }

    private void dropStagingSchema() throws SQLException {
        connection.execute("DROP SCHEMA IF EXISTS " + STAGING_SCHEMA + " CASCADE");
        connection.commit();
    }

    private static <T> T runOrFail(SqlAction<T> action) {
        try {
            return action.run();
        } catch (SQLException | IOException e) {
            throw new FatalException(
                    "nothing was restored (" + DatabaseErrors.rootCauseMessage(e)
                            + "); mend that, or restore into an empty database",
                    e);
        }
    }
}
