package org.partita.server.accounting;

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
import org.partita.server.accounting.record.AccountingRecords;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.WriterObserver;

/**
 * Moves committed accounting lines from the database to one file per day. The file offset is stored before the lines
 * are written, so a retry after a crash appends only what is missing.
 */
public final class AccountingLogWriter implements WriterObserver {
    private static final int MAX_COMMITS_PER_WRITE = 5000;

    private static final int MAX_BYTES_PER_WRITE = 4 << 20;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm:ss;", Locale.ROOT);

    private final Vertx vertx;
    private final PendingAccountingLines pending;
    private final Path directory;
    private final ZoneId zone;
    private boolean due = true;

    public AccountingLogWriter(Vertx vertx, PendingAccountingLines pending, Path directory, ZoneId zone) {
        this.vertx = vertx;
        this.pending = pending;
        this.directory = directory;
        this.zone = zone;
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        due |= changes.stream()
                .anyMatch(each ->
                        !each.entry().records(AccountingRecords.LogLine.class).isEmpty());
    }

    @Override
    public void onReloaded() {
        due = true;
    }

    /** Do not call this again until the returned future has completed. */
    public Future<Void> writePending() {
        if (!due) {
            return Future.succeededFuture();
        }
        due = false;
        return writeAll().onFailure(failure -> due = true);
    }

    private Future<Void> writeAll() {
        return pending.oldest(MAX_COMMITS_PER_WRITE, MAX_BYTES_PER_WRITE).compose(oldest -> {
            if (oldest.isEmpty()) {
                return Future.succeededFuture();
            }
            LocalDate day = timeOf(oldest.get(0)).toLocalDate();
            List<PendingAccountingLines.Lines> lines = oldest.stream()
                    .takeWhile(line -> timeOf(line).toLocalDate().equals(day))
                    .toList();
            Path file = directory.resolve(DateTimeFormatter.BASIC_ISO_DATE.format(day));
            return vertx.executeBlocking(() -> file.toFile().length(), false)
                    .compose(end -> pending.recordPosition(lines.get(0), end))
                    .compose(position -> vertx.executeBlocking(() -> append(file, position, lines), false))
                    .compose(written -> pending.deleteThrough(lines.get(lines.size() - 1)))
                    // Continues only if there is a backlog. Under load there is always another line, and each round
                    // costs three flushes to disk.
                    .compose(forgotten -> {
                        due = true;
                        long bytes = lines.stream()
                                .mapToLong(each -> each.text().length())
                                .sum();
                        return lines.size() < oldest.size()
                                        || lines.size() == MAX_COMMITS_PER_WRITE
                                        || bytes >= MAX_BYTES_PER_WRITE / 4
                                ? writeAll()
                                : Future.succeededFuture();
                    });
        });
    }

    private Path append(Path file, long position, List<PendingAccountingLines.Lines> lines) throws IOException {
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
            byte[] existing =
                    Channels.newInputStream(channel.position(position)).readNBytes(text.length);
            // Content that differs was written by someone else, and says nothing about how far an earlier attempt got.
            int done = Arrays.equals(existing, 0, existing.length, text, 0, existing.length) ? existing.length : 0;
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

    private ZonedDateTime timeOf(PendingAccountingLines.Lines line) {
        return Instant.ofEpochSecond(line.at()).atZone(zone);
    }
}
