package org.partita.server.backup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.home.Home;
import org.partita.core.policy.PolicyFile;
import org.partita.server.process.Disk;

/** The files of a home that people write, or that cannot be made again. The URL of the database is not among them. */
public final class HomeFiles {
    /** Holds the options that the home remembers. */
    public static final String OPTIONS = "local.json";

    private static final String CREDENTIAL = "host.key";
    private static final String PASSWORD = "server_priv/smtp.password";
    private static final String NAME = "[^/.][^/]*";
    private static final Pattern KEPT = Pattern.compile(String.join(
            "|",
            Pattern.quote(OPTIONS),
            Pattern.quote(CREDENTIAL),
            Pattern.quote(PASSWORD),
            "host\\.name",
            "mom_priv/(" + NAME + "/)?config",
            Stream.of(PolicyFile.values())
                    .map(PolicyFile::fileName)
                    .collect(Collectors.joining("|", "sched_priv(_[^/]+)?/(", ")"))));

    private HomeFiles() {}

    static boolean isKept(String path) {
        return KEPT.matcher(path).matches();
    }

    /** Their paths in the home. */
    static List<String> of(Home home) {
        Stream<Path> directories = Stream.of(
                        Stream.of(home.root(), home.serverPriv(), home.moms()),
                        Disk.list(home.moms()).stream(),
                        Disk.list(home.root()).stream()
                                .filter(entry -> entry.getFileName().toString().startsWith("sched_priv")))
                .flatMap(Function.identity());
        return directories
                .filter(Files::isDirectory)
                .flatMap(directory -> Disk.list(directory).stream())
                .filter(Files::isRegularFile)
                .map(file -> home.root().relativize(file).toString())
                .filter(HomeFiles::isKept)
                .toList();
    }

    /** Writes a backup's files into a home, but for its options. A host that exists keeps its name and credential. */
    public static void restore(BackupFile backup, Home home, boolean isNew) {
        for (String path : backup.manifest().files()) {
            if (path.contains("/") || (isNew && !path.equals(OPTIONS))) {
                Disk.replace(
                        home.root().resolve(path),
                        backup.file(path),
                        path.equals(CREDENTIAL) || path.equals(PASSWORD) ? Disk.PRIVATE : Disk.PUBLIC);
            }
        }
    }
}
