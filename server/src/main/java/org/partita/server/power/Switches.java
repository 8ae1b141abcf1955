package org.partita.server.power;

import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Runs the site's commands. */
public interface Switches {
    /** No more nodes are switched each way at once. */
    int MOST_AT_ONCE = 32;

    /** Gives words that follow the command's name, if it failed. The future itself never fails. */
    Future<Optional<String>> run(List<String> command, long seconds);
}
