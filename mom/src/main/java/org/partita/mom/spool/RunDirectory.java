package org.partita.mom.spool;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.job.RunId;
import org.partita.core.json.TypeTags;
import org.partita.core.wire.RunNotice;
import org.partita.mom.launch.NoticeEncoder;
import org.partita.mom.launch.RunFiles;
import org.partita.mom.launch.ShepherdFields;

/**
 * The directory of one run, named JOB.ATTEMPT. Only the mom's user can write in it.
 *
 * <p>{@code bounds} describes the run's cgroups. The mom writes {@code order} last, and from then on the run counts as
 * recorded. The first shepherd renames that file to {@code taken} before it starts the job, keeps {@code status}
 * current, and writes {@code result} at the end. The empty flag files {@code stop}, {@code requeue}, {@code forget} and
 * {@code pause} pass on the server's orders. Each step is atomic, so any process may die at any time.
 */
record RunDirectory(Path path) {
    static final String STOP = "stop";
    static final String REQUEUE = "requeue";
    static final String FORGET = "forget";
    static final String PAUSE = "pause";

    /** Together with PAUSE, this stops only the walltime clock and lets the processes keep running. */
    static final String REST = "rest";

    static final String STATUS = "status";
    static final String RESULT = "result";
    static final String BOUNDS = "bounds";
    static final int MAX_NOTICES_PER_KIND = 100;
    private static final String ORDER = "order";
    private static final String TAKEN = "taken";

    /** The shepherd may be writing at the same time, so its temporary file has another name. */
    private static final String DRAFT = "mom.draft";

    private static final Pattern NAME_PATTERN = Pattern.compile("([1-8]?\\d{1,18})\\.(\\d{1,9})");

    static String name(RunId run) {
        return run.job() + "." + run.attempt();
    }

    static Optional<RunId> parseName(String name) {
        Matcher parts = NAME_PATTERN.matcher(name);
        return parts.matches()
                ? Optional.of(new RunId(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    void create(RunFiles files) throws IOException {
        Map<String, byte[]> ownerFiles = files.ownerFiles();
        byte[] order = files.orderFile(ownerFiles.keySet());
        // The directory stays private until each file has its permissions.
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        for (Map.Entry<String, byte[]> file : ownerFiles.entrySet()) {
            write(file.getKey(), file.getValue(), "r-x------");
        }
        write(RunFiles.NODE_FILE, files.nodeFile(), "rw-r--r--");
        write(BOUNDS, files.bounds().bytes(), "rw-------");
        Path draft = write(DRAFT, order, "rw-------");
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx--x--x"));
        Files.move(draft, path.resolve(ORDER), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Checks the old name before the new one, so that a concurrent rename cannot hide both. */
    boolean isRecorded() {
        return !Files.notExists(path.resolve(ORDER)) || !Files.notExists(path.resolve(TAKEN));
    }

    void replace(String name, ShepherdFields fields) throws IOException {
        Files.move(write(DRAFT, fields.bytes(), "rw-------"), path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    boolean has(String name) {
        return Files.exists(path.resolve(name));
    }

    void createFlagFile(String name) throws IOException {
        Files.write(path.resolve(name), new byte[0]);
    }

    /**
     * Writes a notice, which the shepherd applies and removes. It does not do so while it stages files, so only the
     * latest notices of each kind are kept. Returns whether an older one was dropped.
     */
    boolean writeNotice(long number, RunNotice notice) throws IOException {
        String kind = "." + TypeTags.of(notice.getClass());
        replace("notice." + number + kind, NoticeEncoder.encode(notice));
        try (Stream<Path> files = Files.list(path)) {
            List<Path> sameKind = files.filter(file -> file.toString().endsWith(kind))
                    .sorted()
                    .toList();
            return sameKind.size() > MAX_NOTICES_PER_KIND && Files.deleteIfExists(sameKind.get(0));
        }
    }

    void deleteFlagFile(String name) throws IOException {
        Files.deleteIfExists(path.resolve(name));
    }

    Optional<ShepherdFields> read(String name) throws IOException {
        try {
            return Optional.of(ShepherdFields.parse(Files.readAllBytes(path.resolve(name))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Deletes the order file first, so that what a crash leaves behind is not mistaken for a recorded run. */
    void delete() throws IOException {
        if (Files.notExists(path)) {
            return;
        }
        Files.deleteIfExists(path.resolve(ORDER));
        Files.deleteIfExists(path.resolve(TAKEN));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
        }
        Files.delete(path);
    }

    private Path write(String name, byte[] bytes, String mode) throws IOException {
        Path file = Files.write(path.resolve(name), bytes);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    }
}
