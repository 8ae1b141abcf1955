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
 * A command's only source of arguments, environment, time and files. The command runs in a different process from its
 * caller, often as a different user, so it must never use System.out, System.getenv, Files or the default time zone.
 * The methods block. One thread may read while another writes.
 */
public interface Invocation {
    /** For {@link #checkpoint}. It is long because a host may have thousands of waiting commands, and no memory for a JVM for each. */
    Duration AGENT_RECONNECT_TIMEOUT = Duration.ofMinutes(10);

    /** Identifies this invocation. The id stays the same when the command is restarted because its agent died. */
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

    CommandCaller caller();

    InputStream stdin();

    /**
     * Reads the next bytes of stdin without blocking; the array is empty at the end. Use either this or {@link #stdin},
     * not both.
     */
    CompletableFuture<byte[]> readStdinAsync();

    /** The caller's stdout, unbuffered. A write blocks while the reader is behind. */
    OutputStream stdout();

    OutputStream stderr();

    /**
     * Reads a file as the caller, up to the given size. An exception's message is the system's reason, such as
     * "Permission denied".
     */
    byte[] readFile(String path, int maxBytes) throws IOException;

    /** Creates or replaces a file as the caller. */
    void writeFile(String path, byte[] content) throws IOException;

    boolean isDirectory(String path);

    CallerTerminal terminal();

    /** From now on these signals go to the handler, on another thread, instead of ending the command. */
    void onSignal(Set<CatchableSignal> signals, Consumer<CatchableSignal> handler);

    /**
     * Saves a state in the relay. If the agent dies after this, the relay restarts the command, which finds the state
     * in {@link #restoredCheckpoint} and must print the same stdout from the beginning. The relay drops the part that it has
     * already printed.
     *
     * @param agentTimeout how long the relay waits for a new agent before it starts a JVM of its own
     */
    void checkpoint(byte[] state, Duration agentTimeout);

    /** Returns the last checkpoint of an earlier run, if the command was restarted. */
    Optional<byte[]> restoredCheckpoint();

    /**
     * Turns off replay, for a command that continues where an earlier run stopped. The relay then drops no output and
     * repeats no input.
     */
    void disableReplay();

    /**
     * Returns this exit status to the caller, while the command continues to write in the background. Its stdin ends.
     */
    void detach(int status);

    /**
     * Completes when the caller has disconnected, whether or not the command had ended. Callbacks on it must not block.
     */
    CompletableFuture<?> disconnected();
}
