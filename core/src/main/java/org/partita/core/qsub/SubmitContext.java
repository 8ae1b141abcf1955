package org.partita.core.qsub;

import java.time.ZonedDateTime;
import java.util.Optional;

/** The submitter's environment, files and clock, as far as qsub's options depend on them. */
public interface SubmitContext {
    Optional<String> variable(String name);

    /** Returns the directory that ~ expands to. */
    Optional<String> home();

    /** Returns the directory against which relative paths are resolved. */
    Optional<String> workingDirectory();

    boolean isDirectory(String path);

    ZonedDateTime now();

    String serverName();
}
