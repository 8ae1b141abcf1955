package org.partita.core.home;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rotates the files that hold the daemons' stdout and stderr. The daemons append to them and never reopen them, so they
 * are truncated in place.
 */
public final class ConsoleLogs {
    public static final Duration ROTATION_PERIOD = Duration.ofMinutes(1);
    static final long MAX_BYTES = 10 << 20;
    private static final String ROTATED_SUFFIX = ".old";
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleLogs.class);

    private ConsoleLogs() {}

    /** Truncates each file that is too long, and keeps its tail in NAME.old. */
    public static void rotate(Home home) {
        try (Stream<Path> files = Files.list(home.consoleLogs())) {
            files.filter(file -> file.toFile().length() > MAX_BYTES).forEach(ConsoleLogs::rotate);
        } catch (NoSuchFileException e) {
            // There is no such directory if a service manager started every daemon and collects their output.
        } catch (IOException e) {
            LOG.warn("Cannot list {}: {}", home.consoleLogs(), e.toString());
        }
    }

    private static void rotate(Path file) {
        try (FileChannel log = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            byte[] tail = Channels.newInputStream(log.position(Math.max(0, log.size() - MAX_BYTES)))
                    .readNBytes((int) MAX_BYTES);
            // Truncate first, to free space on a disk that the file has filled.
            log.truncate(0);
            Files.write(Path.of(file + ROTATED_SUFFIX), tail);
        } catch (IOException e) {
            LOG.warn("Cannot rotate {}: {}", file, e.toString());
        }
    }
}
