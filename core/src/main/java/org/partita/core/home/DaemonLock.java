package org.partita.core.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import org.partita.core.error.FatalException;

/**
 * The POSIX file lock that shows that a daemon is alive. The lock file contains the daemon's pid. Closing any
 * descriptor of a file drops a process's locks on it, so a process must never probe a lock that it holds.
 */
public final class DaemonLock implements AutoCloseable {
    private static final int MAX_ATTEMPTS = 20;
    private static final long RETRY_DELAY_NANOS = 10_000_000;

    private final FileChannel channel;

    private DaemonLock(FileChannel channel) {
        this.channel = channel;
    }

    /** Takes the lock, or returns nothing if another process has it. The caller must keep the result reachable. */
    public static Optional<DaemonLock> acquire(Path file) {
        try {
            Files.createDirectories(file.getParent());
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            // A liveness probe holds the lock for an instant, so retry before concluding that another daemon has it.
            for (int i = 0; i < MAX_ATTEMPTS; i++) {
                if (channel.tryLock() != null) {
                    channel.truncate(0)
                            .write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
                    return Optional.of(new DaemonLock(channel));
                }
                LockSupport.parkNanos(RETRY_DELAY_NANOS);
            }
            channel.close();
            return Optional.empty();
        } catch (IOException e) {
            throw new FatalException("cannot write " + file + "; run this as the owner of the cluster's home", e);
        }
    }

    public static boolean isHeld(Path file) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw new FatalException("cannot read " + file + "; run this as the owner of the cluster's home", e);
        }
    }

    /** The pid of the process that holds the lock, once it has written it. */
    public static OptionalLong holderPid(Path file) {
        try {
            String pid = isHeld(file) ? Files.readString(file).strip() : "";
            return pid.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(pid));
        } catch (NoSuchFileException e) {
            return OptionalLong.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
