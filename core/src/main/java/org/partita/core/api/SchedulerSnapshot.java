package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;
import org.partita.core.state.Change;

/**
 * The state that a scheduler would receive if it connected now. It contains no scripts and no environments.
 *
 * @param takenAt seconds since 1970
 * @param zone the server's time zone
 */
@ApiSchema(
        name = "Snapshot",
        description =
                "The state that a scheduler would be sent if it connected now. It holds no script and no environment.")
public record SchedulerSnapshot(String scheduler, long takenAt, String zone, List<Change> changes) {}
