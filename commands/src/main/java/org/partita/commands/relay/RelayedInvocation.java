package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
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
import org.partita.commands.invocation.Caller;
import org.partita.commands.invocation.Invocation;
import org.partita.commands.invocation.Signal;
import org.partita.commands.invocation.Terminal;
import org.partita.core.error.Limit;
import org.partita.core.value.ByteText;
import org.partita.core.value.Size;

/** An invocation whose I/O the relay does. */
final class RelayedInvocation implements Invocation, Terminal {
    private final RelayLink link;
    private final Start start;
    private final Caller caller;
    private final InputStream stdin;
    private final OutputStream stdout;
    private final OutputStream stderr;
    private final Executor threads;
    private final Map<Integer, Runnable> signalHandlers = new ConcurrentHashMap<>();
    private boolean hasCheckpoint;

    RelayedInvocation(RelayLink link, Start start, Caller caller, Executor threads) {
        this.link = link;
        this.start = start;
        this.caller = caller;
        this.threads = threads;
        stdin = new RemoteInput(link);
        stdout = new RemoteOutput(link, Frame.STDOUT);
        stderr = new RemoteOutput(link, Frame.STDERR);
    }

    @Override
    public String id() {
        return start.id();
    }

    @Override
    public String name() {
        return start.name();
    }

    @Override
    public List<String> arguments() {
        return start.arguments();
    }

    @Override
    public Map<String, String> environment() {
        return start.environment();
    }

    @Override
    public String directory() {
        return start.directory();
    }

    @Override
    public Clock clock() {
        return Clock.system(start.zone());
    }

    @Override
    public CompletableFuture<?> delay(Duration duration) {
        return new CompletableFuture<>().completeOnTimeout(duration, duration.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public Caller caller() {
        return caller;
    }

    @Override
    public InputStream stdin() {
        return stdin;
    }

    @Override
    public CompletableFuture<byte[]> nextInput() {
        return link.ask(Frame.STDIN, Buffer.buffer()).thenApply(Buffer::getBytes);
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
    public byte[] read(String path, int mostBytes) throws IOException {
        return RelayLink.await(link.ask(Frame.READ_FILE, Frame.number(mostBytes).appendBytes(ByteText.encode(path))))
                .getBytes();
    }

    @Override
    public void write(String path, byte[] content) throws IOException {
        RelayLink.await(link.ask(
                Frame.WRITE_FILE, Buffer.buffer(ByteText.encode(path + '\0')).appendBytes(content)));
    }

    @Override
    public boolean isDirectory(String path) {
        return await(link.ask(Frame.IS_DIRECTORY, Buffer.buffer(ByteText.encode(path))))
                        .getByte(0)
                != 0;
    }

    @Override
    public Terminal terminal() {
        return this;
    }

    @Override
    public void onSignal(Set<Signal> signals, Consumer<Signal> handler) {
        signals.forEach(signal -> signalHandlers.put(signal.number(), () -> handler.accept(signal)));
        link.onSignal(number -> Optional.ofNullable(signalHandlers.get(number)).ifPresent(threads::execute));
        int mask =
                signalHandlers.keySet().stream().mapToInt(number -> 1 << number).sum();
        await(link.tell(Frame.CATCH, Frame.number(mask)));
    }

    @Override
    public void checkpoint(byte[] state, Duration patience) {
        Limit.REQUEST_BYTES.check(state.length);
        hasCheckpoint = true;
        await(link.tell(
                Frame.CHECKPOINT,
                Frame.number(Math.toIntExact(patience.toSeconds())).appendBytes(state)));
    }

    @Override
    public Optional<byte[]> resumed() {
        return start.resumed();
    }

    @Override
    public void forgoReplay() {
        await(link.tell(Frame.NO_REPLAY, Buffer.buffer()));
    }

    @Override
    public void detach(int status) {
        await(link.tell(Frame.DETACH, Frame.number(status)));
    }

    @Override
    public CompletableFuture<?> gone() {
        return link.closed();
    }

    @Override
    public boolean isStdin() {
        return terminalFacts().getInt(0) != 0;
    }

    @Override
    public boolean isStdout() {
        return terminalFacts().getInt(4) != 0;
    }

    @Override
    public Size size() {
        Buffer facts = terminalFacts();
        return new Size(facts.getInt(8), facts.getInt(12));
    }

    @Override
    public void setRaw(boolean raw) {
        await(link.tell(Frame.RAW, Frame.number(raw ? 1 : 0)));
    }

    /** Returns once the relay is sure to learn of it. */
    void announceChange() {
        if (!hasCheckpoint) {
            await(link.tell(Frame.CHANGING, Buffer.buffer()));
        }
    }

    private Buffer terminalFacts() {
        return await(link.ask(Frame.TERMINAL, Buffer.buffer()));
    }

    private static <T> T await(CompletableFuture<T> result) {
        try {
            return RelayLink.await(result);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
