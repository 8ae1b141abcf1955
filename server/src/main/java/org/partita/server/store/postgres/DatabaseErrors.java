package org.partita.server.store.postgres;

import io.vertx.pgclient.PgException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.partita.core.value.Text;

/** Turns the database drivers' exceptions into messages. */
public final class DatabaseErrors {
    /**
     * The SQLSTATE classes for a data exception, a violated constraint, an exceeded limit, and an error that a trigger
     * raises.
     */
    private static final Pattern DATA_ERROR_STATES = Pattern.compile("(22|23|54|P0)...");

    private DatabaseErrors() {}

    /**
     * Returns PostgreSQL's message if a statement failed because of its values. A violation of the lease table's
     * constraint does not count, because it means that the server's epoch is stale.
     */
    public static Optional<String> dataErrorMessage(Throwable failure) {
        return failure instanceof PgException refused
                        && DATA_ERROR_STATES.matcher(refused.getSqlState()).matches()
                        && !"lease".equals(refused.getTable())
                ? Optional.of(Text.excerpt(refused.getErrorMessage(), 200))
                : Optional.empty();
    }

    /** Returns the first line of the innermost cause's message, which says what actually happened. */
    public static String rootCauseMessage(Throwable failure) {
        Throwable inner = failure.getCause();
        if (inner != null) {
            return rootCauseMessage(inner);
        }
        String line = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        return failure instanceof UnknownHostException ? "unknown host " + line : line;
    }
}
