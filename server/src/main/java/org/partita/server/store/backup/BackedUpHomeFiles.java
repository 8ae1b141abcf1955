package org.partita.server.store.backup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.home.Home;
import org.partita.core.policy.PolicyFile;
import org.partita.server.os.SafeFiles;

/**
 * The files of a home that go into a backup: those that people edit, and those that cannot be regenerated. The database
 * URL is not included.
 */
public final class BackedUpHomeFiles {
    /** The file in which the home remembers the options of 'partita up'. */
    public static final String OPTIONS_FILE = "local.json";

    private static final String CREDENTIAL_FILE = "host.key";
    private static final String SMTP_PASSWORD_FILE = "server_priv/smtp.password";
    private static final String NAME = "[^/.][^/]*";
    private static final Pattern BACKED_UP_PATHS = Pattern.compile(String.join(
            "|",
            Pattern.quote(OPTIONS_FILE),
            Pattern.quote(CREDENTIAL_FILE),
            Pattern.quote(SMTP_PASSWORD_FILE),
            "host\\.name",
            "mom_priv/(" + NAME + "/)?config",
            Stream.of(PolicyFile.values())
                    .map(PolicyFile::fileName)
                    .collect(Collectors.joining("|", "sched_priv(_[^/]+)?/(", ")"))));

    private BackedUpHomeFiles() {}

    static boolean isBackedUp(String path) {
        return BACKED_UP_PATHS.matcher(path).matches();
    }

    /** Returns the files' paths relative to the home. */
    static List<String> list(Home home) {
        Stream<Path> directories = Stream.of(
                        Stream.of(home.root(), home.serverPriv(), home.momPrivRoot()),
                        SafeFiles.list(home.momPrivRoot()).stream(),
                        SafeFiles.list(home.root()).stream()
                                .filter(entry -> entry.getFileName().toString().startsWith("sched_priv")))
                .flatMap(Function.identity());
        return directories
                .filter(Files::isDirectory)
                .flatMap(directory -> SafeFiles.list(directory).stream())
                .filter(Files::isRegularFile)
                .map(file -> home.root().relativize(file).toString())
                .filter(BackedUpHomeFiles::isBackedUp)
                .toList();
    }

    /**
     * Writes a backup's files into a home, except for the options file. An existing home keeps its host name and
     * credential.
     */
    public static void restore(BackupFile backup, Home home, boolean isNew) {
        for (String path : backup.manifest().files()) {
            if (path.contains("/") || (isNew && !path.equals(OPTIONS_FILE))) {
                SafeFiles.writeAtomically(
                        home.root().resolve(path),
                        backup.readHomeFile(path),
                        path.equals(CREDENTIAL_FILE) || path.equals(SMTP_PASSWORD_FILE)
                                ? SafeFiles.PRIVATE_MODE
                                : SafeFiles.PUBLIC_MODE);
            }
        }
    }
}
