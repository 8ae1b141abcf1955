package org.partita.server.local;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.server.postgres.DatabaseUrl;
import picocli.CommandLine.Option;

/** Chooses the server's database. */
final class DatabaseOption {
    @Option(
            names = "--db",
            paramLabel = "URL",
            description =
                    "An existing database: postgresql://USER:PASSWORD@HOST:PORT/NAME. Default: a PostgreSQL of the cluster's own.")
    private @Nullable String url;

    Optional<String> url() {
        return Optional.ofNullable(url)
                .map(given -> DatabaseUrl.withAbsolutePaths(given, Path.of("").toAbsolutePath()));
    }
}
