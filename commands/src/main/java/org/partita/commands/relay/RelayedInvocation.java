package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.partita.commands.invocation.CallerTerminal;
import org.partita.commands.invocation.CatchableSignal;
import org.partita.commands.invocation.CommandCaller;
import org.partita.commands.invocation.Invocation;
import org.partita.core.error.InputLimit;
import org.partita.core.stream.TerminalSize;
import org.partita.core.value.ByteText;

/** An invocation whose I/O the relay does. */
final class RelayedInvocation implements Invocation, CallerTerminal {
    private final RelayLink link;
    private final StartFrame startFrame;
    private final CommandCaller caller;
    private final InputStream stdin;
    private final OutputStream stdout;
    private final OutputStream stderr;
    private final Executor threads;
    private final Map<Integer, Runnable> signalHandlers = new ConcurrentHashMap<>();
    private boolean hasCheckpoint;

    RelayedInvocation(RelayLink link, StartFrame startFrame, CommandCaller caller, Executor threads) {
        this.link = link;
        this.startFrame = startFrame;
        this.caller = caller;
        this.threads = threads;
        stdin = new RelayInputStream(link);
        stdout = new RelayOutputStream(link, FrameType.STDOUT);
        stderr = new RelayOutputStream(link, FrameType.STDERR);
    }

    @Override
    public String id() {
        return startFrame.id();
    }

    @Override
    public String name() {
        return startFrame.name();
    }

    @Override
    public List<String> arguments() {
        return startFrame.arguments();
    }

    @Override
    public Map<String, String> environment() {
        return startFrame.environment();
    }

    @Override
    public String directory() {
        return startFrame.directory();
    }

    @Override
    public Clock clock() {
        return Clock.system(startFrame.zone());
    }

    @Override
    public CompletableFuture<?> delay(Duration duration) {
        return new CompletableFuture<>().completeOnTimeout(duration, duration.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public CommandCaller caller() {
        return caller;
    }

    @Override
    public InputStream stdin() {
        return stdin;
    }

    @Override
    public CompletableFuture<byte[]> readStdinAsync() {
        return link.request(FrameType.STDIN, Buffer.buffer()).thenApply(Buffer::getBytes);
    }

    @Override
    public OutputStream stdout() {
        return stdout;
    }

    @Override
    public OutputStream stderr() {
        return stderr;
    }

    @Override
    public byte[] readFile(String path, int maxBytes) throws IOException {
        return RelayLink.await(link.request(
                        FrameType.READ_FILE, FrameType.number(maxBytes).appendBytes(ByteText.encode(path))))
                .getBytes();
    }

    @Override
    public void writeFile(String path, byte[] content) throws IOException {
        RelayLink.await(link.request(
                FrameType.WRITE_FILE,
                Buffer.buffer(ByteText.encode(path + '\0')).appendBytes(content)));
    }

    @Override
    public boolean isDirectory(String path) {
        return await(link.request(FrameType.IS_DIRECTORY, Buffer.buffer(ByteText.encode(path))))
                        .getByte(0)
                != 0;
    }

    @Override
    public CallerTerminal terminal() {
        return this;
    }

    @Override
    public void onSignal(Set<CatchableSignal> signals, Consumer<CatchableSignal> handler) {
        signals.forEach(signal -> signalHandlers.put(signal.number(), () -> handler.accept(signal)));
        link.onSignal(number -> Optional.ofNullable(signalHandlers.get(number)).ifPresent(threads::execute));
        int mask =
                signalHandlers.keySet().stream().mapToInt(number -> 1 << number).sum();
        await(link.sendOneWay(FrameType.CATCH, FrameType.number(mask)));
    }

    @Override
    public void checkpoint(byte[] state, Duration agentTimeout) {
        InputLimit.REQUEST_BYTES.check(state.length);
        hasCheckpoint = true;
        await(link.sendOneWay(
                FrameType.CHECKPOINT,
                FrameType.number(Math.toIntExact(agentTimeout.toSeconds())).appendBytes(state)));
    }

    @Override
    public Optional<byte[]> restoredCheckpoint() {
        return startFrame.checkpoint();
    }

    @Override
    public void disableReplay() {
        await(link.sendOneWay(FrameType.NO_REPLAY, Buffer.buffer()));
    }

    @Override
    public void detach(int status) {
        await(link.sendOneWay(FrameType.DETACH, FrameType.number(status)));
    }

    @Override
    public CompletableFuture<?> disconnected() {
        return link.closed();
    }

    @Override
    public boolean isStdinTty() {
        return queryTerminal().getInt(0) != 0;
    }

    @Override
    public boolean isStdoutTty() {
        return queryTerminal().getInt(4) != 0;
    }

    @Override
    public TerminalSize size() {
        Buffer facts = queryTerminal();
        return new TerminalSize(facts.getInt(8), facts.getInt(12));
    }

    @Override
    public void setRaw(boolean raw) {
        await(link.sendOneWay(FrameType.RAW, FrameType.number(raw ? 1 : 0)));
    }

    /**
     * Tells the relay that the command is about to change something. It returns once the relay is certain to receive
     * that.
     */
    void announceChange() {
        if (!hasCheckpoint) {
            await(link.sendOneWay(FrameType.CHANGING, Buffer.buffer()));
        }
    }

    private Buffer queryTerminal() {
        return await(link.request(FrameType.TERMINAL, Buffer.buffer()));
    }

    private static <T> T await(CompletableFuture<T> result) {
        return Uncheck.get(() -> RelayLink.await(result));
    }
}
