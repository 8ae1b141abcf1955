package org.partita.server.mail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.Json;
import org.partita.core.process.Threads;
import org.partita.server.process.Disk;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a file for each mail that has yet to leave. It is in the home and not in the database, so it works while that is away, and no
 * backup has it. Files are written and removed in order on a thread of their own.
 */
final class MailSpool {
    private static final Logger LOG = LoggerFactory.getLogger(MailSpool.class);

    /** A mail, and when it was written. Their numbers give their order. */
    record Item(long number, long queuedAt, Mail mail) {}

    private final Path directory;
    private final Executor thread = Threads.atMost(1, "mail spool");

    /** What the thread has yet to write. A mail that leaves first is never written. */
    private final Map<Long, Item> unwritten = new LinkedHashMap<>();

    private final List<Long> obsolete = new ArrayList<>();
    private boolean working;
    private boolean failing;

    MailSpool(Path directory) {
        this.directory = directory;
    }

    /** Removes what cannot be read, such as a file that a power cut has left empty, and says so. */
    List<Item> load(Consumer<String> lost) {
        List<Item> items = new ArrayList<>();
        for (Path file : Files.isDirectory(directory) ? Disk.list(directory) : List.<Path>of()) {
            try {
                Item item = Json.read(Files.readString(file), Item.class);
                if (!file.equals(file(item.number())) || item.mail().to().isEmpty()) {
                    throw new IOException("it is no mail of this spool");
                }
                items.add(item);
            } catch (IOException | RuntimeException e) {
                lost.accept("its file " + file + " cannot be read");
                Disk.delete(file);
            }
        }
        return items;
    }

    synchronized void add(Item item) {
        unwritten.put(item.number(), item);
        work();
    }

    synchronized void remove(Item item) {
        if (unwritten.remove(item.number()) == null) {
            obsolete.add(item.number());
            work();
        }
    }

    private void work() {
        if (!working) {
            working = true;
            thread.execute(this::catchUp);
        }
    }

    /** A full disk costs only the copy: the mail still leaves from memory. */
    private void catchUp() {
        for (Callable<?> change = nextChange(); change != null; change = nextChange()) {
            try {
                change.call();
                failing = false;
            } catch (Exception e) {
                if (!failing) {
                    LOG.warn("Cannot keep mail in {}, so a restart would lose it: {}", directory, e.toString());
                }
                failing = true;
            }
        }
    }

    private synchronized @Nullable Callable<?> nextChange() {
        if (!obsolete.isEmpty()) {
            Path file = file(obsolete.remove(obsolete.size() - 1));
            return () -> Files.deleteIfExists(file);
        }
        working = !unwritten.isEmpty();
        if (!working) {
            return null;
        }
        Item item = unwritten.values().iterator().next();
        unwritten.remove(item.number());
        return () -> {
            Disk.createPrivateDirectory(directory);
            return Files.write(file(item.number()), Json.bytes(item));
        };
    }

    private Path file(long number) {
        return directory.resolve(number + ".json");
    }
}
