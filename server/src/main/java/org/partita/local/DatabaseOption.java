package org.partita.local;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.server.store.postgres.DatabaseUrl;
import picocli.CommandLine.Option;

/** Chooses the server's database. */
final class DatabaseOption {
    @Option(
            names = "--db",
            paramLabel = "URL",
            description =
                    "An existing database: postgresql://USER:PASSWORD@HOST:PORT/NAME. PGPASSWORD, PGSSLMODE and the like supply what it leaves out. Default: a PostgreSQL of the cluster's own.")
    private @Nullable String url;

    /** The URL to keep in the home. It depends on neither the environment nor the directory of this command. */
    Optional<String> url() {
        return Optional.ofNullable(url)
                .map(given -> DatabaseUrl.withVariables(given, System.getenv()))
                .map(given -> DatabaseUrl.withAbsolutePaths(given, Path.of("").toAbsolutePath()));
    }
}
