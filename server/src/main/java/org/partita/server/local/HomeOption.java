package org.partita.server.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.server.process.Account;
import picocli.CommandLine.Option;

/** Chooses the cluster that a command acts on. */
final class HomeOption {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description =
                    "The cluster's directory. Default: $PBS_HOME, else ~/.local/state/partita, or for root the home that /etc/pbs.conf links to, else /var/spool/partita.")
    private @Nullable Path given;

    /** The home under its real path, by which its processes are known. It need not exist. */
    Home home() {
        Path path = Optional.ofNullable(given).or(() -> variable("PBS_HOME")).orElseGet(HomeOption::standard);
        // pbs.conf has one value to a line, and PATH and the class path are split at colons.
        if (path.toString().isEmpty() || !path.toAbsolutePath().toString().matches("[^:\\p{Cntrl}]*[^:\\s]")) {
            throw new Fatal("a home's path cannot be empty, hold a colon or control character, or end in a space;"
                    + " choose another --home");
        }
        return new Home(real(path.toAbsolutePath()));
    }

    /** A user who names no home and has no cluster gets the machine's. */
    Home existing() {
        Home home = home();
        if (Files.exists(home.confFile())) {
            return home;
        }
        return SystemConf.OF_MACHINE
                .home()
                .filter(any -> given == null && variable("PBS_HOME").isEmpty())
                .orElseThrow(() -> new Fatal(
                        "found no cluster in " + home.root() + "; start one with 'partita up', or name its --home"));
    }

    static Home ofRoot() {
        return new Home(real(Path.of("/var/spool/partita")));
    }

    private static Path standard() {
        if (Account.current().isRoot()) {
            return SystemConf.OF_MACHINE.home().orElseGet(HomeOption::ofRoot).root();
        }
        return variable("HOME")
                .orElseGet(() -> Path.of(System.getProperty("user.home")))
                .resolve(".local/state/partita");
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            Path parent = path.getParent();
            return parent == null ? path : real(parent).resolve(path.getFileName());
        }
    }
}
