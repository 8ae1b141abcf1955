package org.partita.server.store.postgres;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.core.process.DaemonCommand;
import org.partita.server.os.CleanProcessBuilders;
import org.partita.server.os.DetachedProcess;
import org.partita.server.os.OsAccount;
import org.partita.server.os.ProgramResult;
import org.partita.server.os.SafeFiles;

/** The data directory of the embedded PostgreSQL, and the user who owns it. */
final class PostgresDataDirectory {
    static final String ROLE = "partita";

    private static final String STAGING_PREFIX = "datastore.new-";

    /**
     * Without these settings a backend returns each large commit's memory to the kernel, and spends a seventh of its
     * time allocating it again.
     */
    private static final List<String> MALLOC_TUNING =
            List.of("env", "MALLOC_TRIM_THRESHOLD_=" + (64 << 20), "MALLOC_MMAP_THRESHOLD_=" + (32 << 20));

    private final PbsConf conf;
    private final Path directory;

    PostgresDataDirectory(PbsConf conf) {
        this.conf = conf;
        this.directory = conf.home().datastore();
    }

    /** Runs initdb in a temporary directory and then renames it, so a half-initialised one is never started. */
    void ensureExists() {
        OsAccount account = account();
        requireReachable(account);
        if (Files.exists(directory)) {
            return;
        }
        SafeFiles.list(conf.home().root()).stream()
                .filter(entry -> entry.getFileName().toString().startsWith(STAGING_PREFIX))
                .forEach(SafeFiles::delete);
        try {
            Path staging = Files.createTempDirectory(conf.home().root(), STAGING_PREFIX);
            account.chown(staging);
            initdb(staging);
            SafeFiles.rename(staging, directory);
        } catch (IOException e) {
            throw SafeFiles.cannotWrite(directory, e);
        }
    }

    /** Starts PostgreSQL on this directory, and does not wait for it. */
    DetachedProcess start(List<String> arguments) {
        return DetachedProcess.start(
                Postmaster.TITLE,
                new DaemonCommand(
                        conf,
                        Stream.concat(MALLOC_TUNING.stream(), command("postgres", arguments).stream())
                                .toList()));
    }

    private void initdb(Path staging) {
        ProcessBuilder initdb = CleanProcessBuilders.of(command(
                "initdb",
                List.of(
                        "--pgdata=" + staging,
                        "--username=" + ROLE,
                        "--encoding=UTF8",
                        "--locale=C",
                        "--auth-local=trust",
                        "--auth-host=reject",
                        "--no-instructions")));
        initdb.environment().put("TZ", "UTC");
        ProgramResult result = ProgramResult.run(initdb);
        if (!result.succeeded()) {
            SafeFiles.delete(staging);
            String cause = result.output()
                    .lines()
                    .filter(line -> line.contains(": "))
                    .findFirst()
                    .orElse(result.summary());
            throw new FatalException(
                    "cannot create " + directory + " (" + cause + "); mend that, or name a PostgreSQL with --db");
        }
    }

    private List<String> command(String program, List<String> arguments) {
        Path binary = conf.libexec().resolve("postgres/bin").resolve(program);
        if (!Files.isExecutable(binary)) {
            throw new FatalException("cannot run " + binary
                    + "; choose a --home where programs may run, or name a PostgreSQL with --db");
        }
        return account()
                .commandAsUser(Stream.concat(Stream.of(binary.toString()), arguments.stream())
                        .toList());
    }

    /** Returns the user who runs PostgreSQL, which refuses to run as root. */
    private OsAccount account() {
        OsAccount current = OsAccount.current();
        if (!current.isRoot()) {
            return current;
        }
        if (Files.exists(directory) && !OsAccount.ownerOf(directory).isRoot()) {
            return OsAccount.ownerOf(directory);
        }
        return OsAccount.named("partita")
                .or(() -> OsAccount.named("nobody"))
                .orElseThrow(() -> new FatalException(
                        "PostgreSQL needs a user other than root; add one with: useradd --system partita"));
    }

    private void requireReachable(OsAccount account) {
        Path blocked = null;
        for (Path step = conf.home().root(); step != null && !canEnter(account, step); step = step.getParent()) {
            blocked = step;
        }
        if (blocked != null) {
            throw new FatalException("the user " + account.name() + ", who runs PostgreSQL, cannot enter " + blocked
                    + "; choose a --home outside it, or run: chmod o+x " + blocked);
        }
    }

    private static boolean canEnter(OsAccount account, Path directory) {
        ProgramResult test = ProgramResult.run(
                CleanProcessBuilders.of(account.commandAsUser(List.of("test", "-x", directory.toString()))));
        if (!test.output().isEmpty()) {
            throw new FatalException("cannot become the user " + account.name() + " (" + test.summary()
                    + "); start the cluster as an ordinary user, or name a PostgreSQL with --db");
        }
        return test.succeeded();
    }
}
