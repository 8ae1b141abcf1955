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

/** Bounds the files that hold daemons' stdout and stderr. Their writers append and never reopen them, so they are cut in place. */
public final class ConsoleLogs {
    public static final Duration PERIOD = Duration.ofMinutes(1);
    static final long MOST_BYTES = 10 << 20;
    private static final String EARLIER = ".old";
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleLogs.class);

    private ConsoleLogs() {}

    /** Empties each file that is too long, and keeps its end in NAME.old. */
    public static void rotate(Home home) {
        try (Stream<Path> files = Files.list(home.consoleLogs())) {
            files.filter(file -> file.toFile().length() > MOST_BYTES).forEach(ConsoleLogs::rotate);
        } catch (NoSuchFileException e) {
            // A service manager started every daemon, and has their output.
        } catch (IOException e) {
            LOG.warn("Cannot list {}: {}", home.consoleLogs(), e.toString());
        }
    }

    private static void rotate(Path file) {
        try (FileChannel log = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            byte[] end = Channels.newInputStream(log.position(Math.max(0, log.size() - MOST_BYTES)))
                    .readNBytes((int) MOST_BYTES);
            // This comes first, to make room on a disk that the file has filled.
            log.truncate(0);
            Files.write(Path.of(file + EARLIER), end);
        } catch (IOException e) {
            LOG.warn("Cannot rotate {}: {}", file, e.toString());
        }
    }
}
