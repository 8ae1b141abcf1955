package org.partita.server.backup;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.partita.core.json.PinnedFormat;

/**
 * What a backup holds. Later formats keep the field {@code format}.
 *
 * @param partita the version that wrote it
 * @param cluster tells one cluster from another; a restore keeps it
 * @param takenAt the moment of the snapshot, in seconds since 1970
 * @param sequences the last value of each
 * @param files their paths in the home
 */
@PinnedFormat("backup/manifest")
public record Manifest(
        int format,
        String partita,
        int schema,
        String server,
        String cluster,
        long takenAt,
        List<Table> tables,
        Map<String, Long> sequences,
        List<String> files) {
    /** Its rows are in the text format of COPY. */
    public record Table(String name, List<String> columns, long rows) {}

    /** For people. */
    public String summary() {
        return "server " + server + " as of " + Instant.ofEpochSecond(takenAt) + " ("
                + tables.stream().mapToLong(Table::rows).sum() + " rows, " + files.size() + " files)";
    }
}
