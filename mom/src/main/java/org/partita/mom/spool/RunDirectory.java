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
import org.partita.core.wire.Notice;
import org.partita.mom.launch.Fields;
import org.partita.mom.launch.Notices;
import org.partita.mom.launch.RunFiles;

/**
 * The directory of one run, named JOB.ATTEMPT. Only the mom's user can write in it.
 *
 * <p>{@code bounds} describes its cgroups. The mom writes {@code order} last, which puts the run on record. The first shepherd renames it to {@code taken}
 * before it starts the job, keeps {@code status} current, and writes {@code result} at the end. The empty files
 * {@code stop}, {@code requeue}, {@code forget} and {@code pause} pass the server's orders on. Each step is atomic, so any process may die
 * at any time.
 */
record RunDirectory(Path path) {
    static final String STOP = "stop";
    static final String REQUEUE = "requeue";
    static final String FORGET = "forget";
    static final String PAUSE = "pause";

    /** Beside PAUSE, it lets the processes go on. */
    static final String REST = "rest";

    static final String STATUS = "status";
    static final String RESULT = "result";
    static final String BOUNDS = "bounds";
    static final int MOST_NOTICES = 100;
    private static final String ORDER = "order";
    private static final String TAKEN = "taken";

    /** The shepherd writes at the same time, under a name of its own. */
    private static final String DRAFT = "mom.draft";

    private static final Pattern NAME = Pattern.compile("([1-8]?\\d{1,18})\\.(\\d{1,9})");

    static String name(RunId run) {
        return run.job() + "." + run.attempt();
    }

    static Optional<RunId> run(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new RunId(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    void create(RunFiles files) throws IOException {
        Map<String, byte[]> owners = files.owners();
        byte[] order = files.order(owners.keySet());
        // It stays closed until each file has its mode.
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        for (Map.Entry<String, byte[]> file : owners.entrySet()) {
            write(file.getKey(), file.getValue(), "r-x------");
        }
        write(RunFiles.NODES, files.nodes(), "rw-r--r--");
        write(BOUNDS, files.bounds().bytes(), "rw-------");
        Path draft = write(DRAFT, order, "rw-------");
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx--x--x"));
        Files.move(draft, path.resolve(ORDER), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Looks in the order of the rename, so that it cannot miss both names. */
    boolean isOnRecord() {
        return !Files.notExists(path.resolve(ORDER)) || !Files.notExists(path.resolve(TAKEN));
    }

    void replace(String name, Fields fields) throws IOException {
        Files.move(write(DRAFT, fields.bytes(), "rw-------"), path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    boolean has(String name) {
        return Files.exists(path.resolve(name));
    }

    void mark(String name) throws IOException {
        Files.write(path.resolve(name), new byte[0]);
    }

    /**
     * Leaves a notice, which the shepherd carries out and removes. It does neither while it stages files, so only the latest of each
     * kind are kept. Gives whether an earlier one had to go.
     */
    boolean post(long number, Notice notice) throws IOException {
        String kind = "." + TypeTags.of(notice.getClass());
        replace("notice." + number + kind, Notices.fields(notice));
        try (Stream<Path> files = Files.list(path)) {
            List<Path> alike = files.filter(file -> file.toString().endsWith(kind))
                    .sorted()
                    .toList();
            return alike.size() > MOST_NOTICES && Files.deleteIfExists(alike.get(0));
        }
    }

    void unmark(String name) throws IOException {
        Files.deleteIfExists(path.resolve(name));
    }

    Optional<Fields> read(String name) throws IOException {
        try {
            return Optional.of(Fields.parse(Files.readAllBytes(path.resolve(name))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Takes the run off the record first, so that what a crash leaves is plainly debris. */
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
