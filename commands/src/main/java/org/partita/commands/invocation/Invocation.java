package org.partita.commands.invocation;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A command's only source of arguments, environment, time and files. The command runs in another process than its
 * caller, often as another user, so it must never use System.out, System.getenv, Files or the default time zone.
 * Methods block. One thread may read while another writes.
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

    /** The next bytes of stdin, or none at its end, for a command that must not block. Use this or {@link #stdin}. */
    CompletableFuture<byte[]> nextInput();

    /** Not buffered. A write blocks while the reader is behind. */
    OutputStream stdout();

    OutputStream stderr();

    /**
     * Reads a file as the caller, up to a size. An exception's message is the system's reason, such as "Permission
     * denied".
     */
    byte[] read(String path, int mostBytes) throws IOException;

    /** Creates or replaces a file as the caller. */
    void write(String path, byte[] content) throws IOException;

    boolean isDirectory(String path);

    Terminal terminal();

    /** From now on these signals go to the handler, on another thread, instead of ending the command. */
    void onSignal(Set<Signal> signals, Consumer<Signal> handler);

    /**
     * Leaves a state with the relay. If the agent dies from now on, the relay runs the command again, which finds the
     * state in {@link #resumed} and must print the same stdout from its start. The relay drops what it has printed.
     *
     * @param patience how long the relay waits for a new agent before it starts a JVM of its own
     */
    void checkpoint(byte[] state, Duration patience);

    /** The last checkpoint of an earlier run. */
    Optional<byte[]> resumed();

    /** For a command that goes on where an earlier run left off: no output is dropped, and no input is given again. */
    void forgoReplay();

    /** Lets the caller go on with this exit status, while the command goes on writing. Its stdin ends. */
    void detach(int status);

    /** Completes when the caller has gone, whether or not the command had ended. What follows on it must not block. */
    CompletableFuture<?> gone();
}
