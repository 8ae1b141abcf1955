package org.partita.commands.invocation;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A command's only source of arguments, environment, time and files. The command runs in another process than its
 * caller, often as another user, so it must never use System.out, System.getenv, Files or the default time zone.
 * Methods block, and belong to one thread at a time.
 */
public interface Invocation {
    /** Stays the same when the command is run again because its agent died. */
    String id();

    /** The command's name, without a directory. */
    String name();

    List<String> arguments();

    Map<String, String> environment();

    /** The absolute working directory; empty if it has been removed. */
    String directory();

    /** The time, in the caller's zone. */
    Clock clock();

    /** Completes when this much time has passed. */
    CompletableFuture<?> delay(Duration duration);

    Caller caller();

    InputStream stdin();

    /** Not buffered. A write blocks while the reader is behind. */
    OutputStream stdout();

    OutputStream stderr();

    /** Opens a file as the caller. An exception's message is the system's reason, such as "Permission denied". */
    InputStream read(String path) throws IOException;

    /** Creates or replaces a file as the caller. */
    void write(String path, byte[] content) throws IOException;

    Terminal terminal();

    /** From now on these signals go to the handler, on another thread, instead of ending the command. */
    void onSignal(Set<Signal> signals, Consumer<Signal> handler);

    /**
     * Says that running the command again with the same id and input would do no harm, from now until it writes
     * output. If the agent dies meanwhile, the relay does so instead of failing.
     */
    void allowRerun();
}
