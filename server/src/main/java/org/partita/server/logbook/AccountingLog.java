package org.partita.server.logbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.partita.server.store.PendingLines;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;

/**
 * Moves committed lines to a file for each day. The database learns where they will go before they are written, so after
 * a crash only what is not there yet is added.
 */
public final class AccountingLog implements Observer {
    private static final int COMMITS_A_WRITE = 5000;

    private static final int BYTES_A_WRITE = 4 << 20;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm:ss;", Locale.ROOT);

    private final Vertx vertx;
    private final PendingLines pending;
    private final Path directory;
    private final ZoneId zone;
    private boolean due = true;

    public AccountingLog(Vertx vertx, PendingLines pending, Path directory, ZoneId zone) {
        this.vertx = vertx;
        this.pending = pending;
        this.directory = directory;
        this.zone = zone;
    }

    @Override
    public void committed(List<Committed> changes) {
        due |= changes.stream()
                .anyMatch(each -> !each.entry().postings().lines().isEmpty());
    }

    @Override
    public void reloaded() {
        due = true;
    }

    /** Call it again only when it has completed. */
    public Future<Void> catchUp() {
        if (!due) {
            return Future.succeededFuture();
        }
        due = false;
        return writeAll().onFailure(failure -> due = true);
    }

    private Future<Void> writeAll() {
        return pending.oldest(COMMITS_A_WRITE, BYTES_A_WRITE).compose(oldest -> {
            if (oldest.isEmpty()) {
                return Future.succeededFuture();
            }
            LocalDate day = timeOf(oldest.get(0)).toLocalDate();
            List<PendingLines.Lines> lines = oldest.stream()
                    .takeWhile(line -> timeOf(line).toLocalDate().equals(day))
                    .toList();
            Path file = directory.resolve(DateTimeFormatter.BASIC_ISO_DATE.format(day));
            return vertx.executeBlocking(() -> file.toFile().length(), false)
                    .compose(end -> pending.place(lines.get(0), end))
                    .compose(position -> vertx.executeBlocking(() -> append(file, position, lines), false))
                    .compose(written -> pending.forgetThrough(lines.get(lines.size() - 1)))
                    // Under load there is always another line, and each round costs three flushes to disk.
                    .compose(forgotten -> {
                        due = true;
                        long bytes = lines.stream()
                                .mapToLong(each -> each.text().length())
                                .sum();
                        return lines.size() < oldest.size()
                                        || lines.size() == COMMITS_A_WRITE
                                        || bytes >= BYTES_A_WRITE / 4
                                ? writeAll()
                                : Future.succeededFuture();
                    });
        });
    }

    private Path append(Path file, long position, List<PendingLines.Lines> lines) throws IOException {
        byte[] text = lines.stream()
                .map(each -> {
                    String time = TIME.format(timeOf(each));
                    return time + each.text().replace("\n", "\n" + time) + "\n";
                })
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-x---")));
        try (FileChannel channel =
                FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            byte[] there = Channels.newInputStream(channel.position(position)).readNBytes(text.length);
            // What differs is someone else's, and says nothing of how far an earlier try got.
            int done = Arrays.equals(there, 0, there.length, text, 0, there.length) ? there.length : 0;
            Channels.newOutputStream(channel.position(channel.size())).write(text, done, text.length - done);
            channel.force(true);
        }
        if (position == 0) {
            try (FileChannel entries = FileChannel.open(directory)) {
                entries.force(true);
            }
        }
        return file;
    }

    private ZonedDateTime timeOf(PendingLines.Lines line) {
        return Instant.ofEpochSecond(line.at()).atZone(zone);
    }
}
