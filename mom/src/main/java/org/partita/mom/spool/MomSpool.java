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
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.job.RunId;

/**
 * A mom's spool directory. Users can traverse it to reach their own jobs' files, and can write only in the undelivered
 * directory.
 */
public final class MomSpool {
    private static final int MAX_HOST_NAMES = 100;
    private static final int MODE_READABLE = 0755;
    private static final int MODE_PRIVATE = 0700;
    /** Listing these directories would reveal who ran what. */
    private static final int MODE_UNLISTABLE = 0711;

    private static final int MODE_SHARED_STICKY = 01733;

    private final Path root;
    private final Path jobsDirectory;

    private MomSpool(Path root, Path jobsDirectory) {
        this.root = root;
        this.jobsDirectory = jobsDirectory;
    }

    /** Returns a spool that a mom has already set up. */
    public static MomSpool at(Home home, String node) {
        return new MomSpool(home.momPriv(node), home.momJobs(node));
    }

    /** Opens the spool and creates whatever is missing. The caller must have the mom's lock. */
    public static MomSpool open(Home home, String node) {
        MomSpool spool = at(home, node);
        try {
            FormatVersion.SPOOL.writeTo(spool.root);
            if (Files.notExists(spool.jobsDirectory) || Files.notExists(spool.idFile())) {
                spool.renewId();
            }
            for (Path directory : List.of(home.momPrivRoot(), spool.root)) {
                makeDirectory(directory, MODE_READABLE);
            }
            makeDirectory(spool.jobsDirectory, MODE_UNLISTABLE);
            makeDirectory(spool.streamsDirectory(), MODE_PRIVATE);
            boolean servesAllUsers =
                    Files.getAttribute(spool.idFile(), "unix:uid").equals(0);
            makeDirectory(spool.undeliveredDirectory(), servesAllUsers ? MODE_SHARED_STICKY : MODE_UNLISTABLE);
            return spool;
        } catch (IOException e) {
            throw new FatalException("cannot set up " + spool.root + ": " + e.getMessage(), e);
        }
    }

    /** Returns the spool's id, which changes whenever its records of runs are created afresh. */
    public String id() {
        try {
            return Files.readString(idFile());
        } catch (IOException e) {
            throw new FatalException("cannot read " + idFile() + "; run this as the owner of the cluster's home", e);
        }
    }

    /**
     * Records the machine's present name and returns it with the earlier ones. Jobs that were queued before a renaming
     * still use an earlier name.
     */
    public List<String> recordHostName(String present) {
        Path file = root.resolve("host_names");
        try {
            List<String> earlier = Files.exists(file) ? Files.readAllLines(file) : List.of();
            List<String> names = Stream.concat(Stream.of(present), earlier.stream())
                    .distinct()
                    .limit(MAX_HOST_NAMES)
                    .toList();
            if (!names.equals(earlier)) {
                Files.write(file, names);
            }
            return names;
        } catch (IOException e) {
            throw new FatalException("cannot update " + file + ": " + e.getMessage(), e);
        }
    }

    public Path jobsDirectory() {
        return jobsDirectory;
    }

    public Path undeliveredDirectory() {
        return root.resolve("undelivered");
    }

    public List<RunId> recordedRuns() {
        return runs().stream().filter(run -> directory(run).isRecorded()).toList();
    }

    /** Has a run killed while there is no mom. Its shepherd notices the flag file within seconds. */
    public void abandon(RunId run) throws IOException {
        directory(run).createFlagFile(RunDirectory.FORGET);
    }

    Path streamsDirectory() {
        return root.resolve("streams");
    }

    RunDirectory directory(RunId run) {
        return new RunDirectory(jobsDirectory.resolve(RunDirectory.name(run)));
    }

    List<RunId> runs() {
        List<RunId> runs = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(jobsDirectory)) {
            entries.forEach(entry ->
                    RunDirectory.parseName(entry.getFileName().toString()).ifPresent(runs::add));
        } catch (IOException e) {
            throw new FatalException("cannot list " + jobsDirectory + ": " + e.getMessage(), e);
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
