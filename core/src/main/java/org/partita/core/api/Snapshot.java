package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;
import org.partita.core.state.Change;

/**
 * What a scheduler would be told if it connected now. It holds no script and no environment.
 *
 * @param takenAt seconds since 1970
 * @param zone the server's time zone
 */
@ApiSchema(
        name = "Snapshot",
        description =
                "The state that a scheduler would be sent if it connected now. It holds no script and no environment.")
public record Snapshot(String scheduler, long takenAt, String zone, List<Change> changes) {}
