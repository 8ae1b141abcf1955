package org.partita.server.postgres;

import io.vertx.pgclient.PgException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.partita.core.value.Text;

/** Words the drivers' exceptions for people. */
public final class Failures {
    /** The classes of SQLSTATE for a data exception, a violated constraint, an exceeded limit, and what a trigger raises. */
    private static final Pattern DATA_STATES = Pattern.compile("(22|23|54|P0)...");

    private Failures() {}

    /** What PostgreSQL has against a statement's values, if those are why it failed. The lease's constraint says that an epoch has passed. */
    public static Optional<String> ofData(Throwable failure) {
        return failure instanceof PgException refused
                        && DATA_STATES.matcher(refused.getSqlState()).matches()
                        && !"lease".equals(refused.getTable())
                ? Optional.of(Text.excerpt(refused.getErrorMessage(), 200))
                : Optional.empty();
    }

    /** The first line of the innermost cause, which is the one that says what happened. */
    public static String cause(Throwable failure) {
        Throwable inner = failure.getCause();
        if (inner != null) {
            return cause(inner);
        }
        String line = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        return failure instanceof UnknownHostException ? "unknown host " + line : line;
    }
}
