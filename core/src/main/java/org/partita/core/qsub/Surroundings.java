package org.partita.core.qsub;

import java.time.ZonedDateTime;
import java.util.Optional;

/** Where a job is submitted, as far as options depend on that. */
public interface Surroundings {
    Optional<String> variable(String name);

    /** What ~ stands for. */
    Optional<String> home();

    /** Where relative paths start. */
    Optional<String> directory();

    boolean isDirectory(String path);

    ZonedDateTime now();

    String serverName();
}
