package org.partita.server.store.backup;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.partita.core.json.PinnedFormat;

/**
 * Describes the contents of a backup. Later formats must keep the field {@code format}.
 *
 * @param partita the version that wrote the backup
 * @param cluster the cluster's identity, which a restore preserves
 * @param takenAt the time of the snapshot, in seconds since 1970
 * @param sequences the last value of each database sequence
 * @param files the paths of the backed-up files, relative to the home
 */
@PinnedFormat("backup/manifest")
public record BackupManifest(
        int format,
        String partita,
        int schema,
        String server,
        String cluster,
        long takenAt,
        List<Table> tables,
        Map<String, Long> sequences,
        List<String> files) {
    /** A backed-up table. Its rows are stored in the text format of COPY. */
    public record Table(String name, List<String> columns, long rows) {}

    /** Returns a one-line description for messages. */
    public String summary() {
        return "server " + server + " as of " + Instant.ofEpochSecond(takenAt) + " ("
                + tables.stream().mapToLong(Table::rows).sum() + " rows, " + files.size() + " files)";
    }
}
