package org.partita.server.postgres;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.server.process.Account;
import org.partita.server.process.Detached;
import org.partita.server.process.Disk;
import org.partita.server.process.Finished;
import org.partita.server.process.Programs;

/** The data directory of the cluster's own PostgreSQL, and the user who owns it. */
final class Datastore {
    static final String ROLE = "partita";

    private static final String DRAFT_PREFIX = "datastore.new-";

    /** Else a backend gives each large commit's memory back to the kernel, and spends a seventh of its time getting it again. */
    private static final List<String> KEEPING_MEMORY =
            List.of("env", "MALLOC_TRIM_THRESHOLD_=" + (64 << 20), "MALLOC_MMAP_THRESHOLD_=" + (32 << 20));

    private final PbsConf conf;
    private final Path directory;

    Datastore(PbsConf conf) {
        this.conf = conf;
        this.directory = conf.home().datastore();
    }

    /** The directory gets its name only when initdb has finished, so a half-made one is never started. */
    void ensureExists() {
        Account account = account();
        requireReachable(account);
        if (Files.exists(directory)) {
            return;
        }
        Disk.list(conf.home().root()).stream()
                .filter(entry -> entry.getFileName().toString().startsWith(DRAFT_PREFIX))
                .forEach(Disk::delete);
        try {
            Path draft = Files.createTempDirectory(conf.home().root(), DRAFT_PREFIX);
            account.take(draft);
            initdb(draft);
            Disk.rename(draft, directory);
        } catch (IOException e) {
            throw Disk.cannotWrite(directory, e);
        }
    }

    /** Starts PostgreSQL on this directory, and does not wait for it. */
    Detached start(List<String> arguments) {
        return Detached.start(
                conf,
                Postmaster.TITLE,
                Stream.of(KEEPING_MEMORY, command("postgres", arguments))
                        .flatMap(List::stream)
                        .toList());
    }

    private void initdb(Path draft) {
        ProcessBuilder initdb = Programs.clean(command(
                "initdb",
                List.of(
                        "--pgdata=" + draft,
                        "--username=" + ROLE,
                        "--encoding=UTF8",
                        "--locale=C",
                        "--auth-local=trust",
                        "--auth-host=reject",
                        "--no-instructions")));
        initdb.environment().put("TZ", "UTC");
        Finished result = Finished.run(initdb);
        if (!result.succeeded()) {
            Disk.delete(draft);
            String cause = result.output()
                    .lines()
                    .filter(line -> line.contains(": "))
                    .findFirst()
                    .orElse(result.summary());
            throw new Fatal(
                    "cannot create " + directory + " (" + cause + "); mend that, or name a PostgreSQL with --db");
        }
    }

    private List<String> command(String program, List<String> arguments) {
        Path binary = conf.libexec().resolve("postgres/bin").resolve(program);
        if (!Files.isExecutable(binary)) {
            throw new Fatal("cannot run " + binary
                    + "; choose a --home where programs may run, or name a PostgreSQL with --db");
        }
        return account()
                .running(Stream.concat(Stream.of(binary.toString()), arguments.stream())
                        .toList());
    }

    /** PostgreSQL will not run as root. */
    private Account account() {
        Account current = Account.current();
        if (!current.isRoot()) {
            return current;
        }
        if (Files.exists(directory) && !Account.owning(directory).isRoot()) {
            return Account.owning(directory);
        }
        return Account.named("partita")
                .or(() -> Account.named("nobody"))
                .orElseThrow(() ->
                        new Fatal("PostgreSQL needs a user other than root; add one with: useradd --system partita"));
    }

    private void requireReachable(Account account) {
        Path blocked = null;
        for (Path step = conf.home().root(); step != null && !canEnter(account, step); step = step.getParent()) {
            blocked = step;
        }
        if (blocked != null) {
            throw new Fatal("the user " + account.name() + ", who runs PostgreSQL, cannot enter " + blocked
                    + "; choose a --home outside it, or run: chmod o+x " + blocked);
        }
    }

    private static boolean canEnter(Account account, Path directory) {
        Finished test = Finished.run(Programs.clean(account.running(List.of("test", "-x", directory.toString()))));
        if (!test.output().isEmpty()) {
            throw new Fatal("cannot become the user " + account.name() + " (" + test.summary()
                    + "); start the cluster as an ordinary user, or name a PostgreSQL with --db");
        }
        return test.succeeded();
    }
}
