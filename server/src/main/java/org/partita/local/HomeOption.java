package org.partita.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.server.os.OsAccount;
import picocli.CommandLine.Option;

/** Chooses the cluster that a command acts on. */
final class HomeOption {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description =
                    "The cluster's directory. Default: $PBS_HOME, else ~/.local/state/partita, or for root the home that /etc/pbs.conf links to, else /var/spool/partita.")
    private @Nullable Path given;

    /**
     * Returns the home under its real path, because its processes are identified by that path. The directory need not
     * exist.
     */
    Home home() {
        Path path = Optional.ofNullable(given)
                .or(() -> pathFromEnvironment("PBS_HOME"))
                .orElseGet(HomeOption::defaultPath);
        // pbs.conf has one value to a line, and PATH and the class path are split at colons.
        if (path.toString().isEmpty() || !path.toAbsolutePath().toString().matches("[^:\\p{Cntrl}]*[^:\\s]")) {
            throw new FatalException(
                    "a home's path cannot be empty, hold a colon or control character, or end in a space;"
                            + " choose another --home");
        }
        return new Home(realPath(path.toAbsolutePath()));
    }

    /**
     * Returns a home that holds a cluster. A user who names no home and has no cluster gets the machine's system-wide
     * one.
     */
    Home existingHome() {
        Home home = home();
        if (Files.exists(home.confFile())) {
            return home;
        }
        return SystemPbsConfLink.OF_MACHINE
                .home()
                .filter(any -> given == null && pathFromEnvironment("PBS_HOME").isEmpty())
                .orElseThrow(() -> new FatalException(
                        "found no cluster in " + home.root() + "; start one with 'partita up', or name its --home"));
    }

    static Home rootDefaultHome() {
        return new Home(realPath(Path.of("/var/spool/partita")));
    }

    private static Path defaultPath() {
        if (OsAccount.current().isRoot()) {
            return SystemPbsConfLink.OF_MACHINE
                    .home()
                    .orElseGet(HomeOption::rootDefaultHome)
                    .root();
        }
        return pathFromEnvironment("HOME")
                .orElseGet(() -> Path.of(System.getProperty("user.home")))
                .resolve(".local/state/partita");
    }

    private static Optional<Path> pathFromEnvironment(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }

    private static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            Path parent = path.getParent();
            return parent == null ? path : realPath(parent).resolve(path.getFileName());
        }
    }
}
