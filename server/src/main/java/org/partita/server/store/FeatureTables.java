package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.util.List;
import org.partita.core.state.Change;
import org.partita.server.state.writer.StateStore;

/**
 * Tables that a feature keeps beside the live state, such as its history or an outbox. They are written by the statement
 * that commits the changes, so they never disagree with the state. The methods run on the store's thread.
 */
@FunctionalInterface
public interface FeatureTables {
    void addTo(CommitStatement statement, StateStore.Batch batch);

    /** Brings the tables into line with the live state that has just been loaded. */
    default Future<?> afterLoad(SqlConnection connection, List<Change> loaded) {
        return Future.succeededFuture();
    }
}
