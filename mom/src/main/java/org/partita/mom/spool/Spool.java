package org.partita.mom.spool;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.home.Versioned;
import org.partita.core.job.RunId;

/** A mom's directory. Users can pass through it to their own jobs' files, and can write only in undelivered. */
public final class Spool {
    private static final int MOST_HOST_NAMES = 100;
    private static final int PASSABLE = 0755;
    private static final int PRIVATE = 0700;
    /** The names and owners of their entries would tell who ran what. */
    private static final int UNLISTED = 0711;

    private static final int SHARED_STICKY = 01733;

    private final Path root;
    private final Path jobs;

    private Spool(Path root, Path jobs) {
        this.root = root;
        this.jobs = jobs;
    }

    /** One that a mom has opened before. */
    public static Spool at(Home home, String node) {
        return new Spool(home.momPriv(node), home.momJobs(node));
    }

    /** Makes whatever is missing. The caller holds the mom's lock. */
    public static Spool open(Home home, String node) {
        Spool spool = at(home, node);
        try {
            Versioned.SPOOL.stamp(spool.root);
            if (Files.notExists(spool.jobs) || Files.notExists(spool.idFile())) {
                spool.renewId();
            }
            for (Path directory : List.of(home.moms(), spool.root)) {
                makeDirectory(directory, PASSABLE);
            }
            makeDirectory(spool.jobs, UNLISTED);
            makeDirectory(spool.streams(), PRIVATE);
            boolean servesAllUsers =
                    Files.getAttribute(spool.idFile(), "unix:uid").equals(0);
            makeDirectory(spool.undelivered(), servesAllUsers ? SHARED_STICKY : UNLISTED);
            return spool;
        } catch (IOException e) {
            throw new Fatal("cannot set up " + spool.root + ": " + e.getMessage(), e);
        }
    }

    /** Changes whenever the record of runs starts afresh. */
    public String id() {
        try {
            return Files.readString(idFile());
        } catch (IOException e) {
            throw new Fatal("cannot read " + idFile() + "; run this as the owner of the cluster's home", e);
        }
    }

    /** Adds the present name to the earlier ones, by which jobs that waited through a renaming still call this machine. */
    public List<String> hostNames(String present) {
        Path file = root.resolve("host_names");
        try {
            List<String> earlier = Files.exists(file) ? Files.readAllLines(file) : List.of();
            List<String> names = Stream.concat(Stream.of(present), earlier.stream())
                    .distinct()
                    .limit(MOST_HOST_NAMES)
                    .toList();
            if (!names.equals(earlier)) {
                Files.write(file, names);
            }
            return names;
        } catch (IOException e) {
            throw new Fatal("cannot update " + file + ": " + e.getMessage(), e);
        }
    }

    public Path jobs() {
        return jobs;
    }

    public Path undelivered() {
        return root.resolve("undelivered");
    }

    public List<RunId> recordedRuns() {
        return runs().stream().filter(run -> directory(run).isOnRecord()).toList();
    }

    /** Has a run killed without a mom. Its shepherd finds that out within seconds. */
    public void abandon(RunId run) throws IOException {
        directory(run).mark(RunDirectory.FORGET);
    }

    Path streams() {
        return root.resolve("streams");
    }

    RunDirectory directory(RunId run) {
        return new RunDirectory(jobs.resolve(RunDirectory.name(run)));
    }

    List<RunId> runs() {
        List<RunId> runs = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(jobs)) {
            entries.forEach(
                    entry -> RunDirectory.run(entry.getFileName().toString()).ifPresent(runs::add));
        } catch (IOException e) {
            throw new Fatal("cannot list " + jobs + ": " + e.getMessage(), e);
        }
        runs.sort(Comparator.comparingLong(RunId::job).thenComparingInt(RunId::attempt));
        return runs;
    }

    private Path idFile() {
        return root.resolve("spool.id");
    }

    private void renewId() throws IOException {
        Path draft = Files.createDirectories(root).resolve("spool.id.draft");
        Files.move(Files.writeString(draft, UUID.randomUUID().toString()), idFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    private static void makeDirectory(Path directory, int mode) throws IOException {
        Files.setAttribute(Files.createDirectories(directory), "unix:mode", mode);
    }
}
