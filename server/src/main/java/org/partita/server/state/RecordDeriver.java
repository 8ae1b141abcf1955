package org.partita.server.state;

import java.util.List;
import org.partita.core.state.ClusterState;

/**
 * Derives from a change the records that a feature commits together with it, such as mail or accounting lines. They are
 * therefore stored exactly once. The feature's {@code FeatureTables} turns them into rows.
 */
@FunctionalInterface
public interface RecordDeriver {
    List<? extends Record> recordsOf(ClusterState before, ChangeEntry entry);
}
