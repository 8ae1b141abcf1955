package org.partita.server.power;

import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Runs the site's commands that power nodes off and wake them. */
public interface PowerCommandRunner {
    /** The maximum number of nodes that are switched at once in each direction. */
    int MAX_CONCURRENT = 32;

    /**
     * If the command fails, the result is a description that can follow the command's name in a message. The future
     * itself never fails.
     */
    Future<Optional<String>> run(List<String> command, long timeoutSeconds);
}
