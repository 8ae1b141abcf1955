package org.partita.commands.stream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ApiResponse;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.command.CommandContext;
import org.partita.commands.invocation.CatchableSignal;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.partita.core.stream.OpenStreamRequest;
import org.partita.core.stream.StreamAddress;
import org.partita.core.stream.StreamOperation;
import org.partita.core.stream.StreamOperationRequest;
import org.partita.core.stream.StreamResult;
import org.partita.core.stream.StreamSource;
import org.partita.core.stream.TerminalSize;

/**
 * The command's end of one stream from a job, which it copies to the caller's output. It requests each chunk after the
 * previous one has been written, and retries every operation through outages.
 */
public final class JobStreamClient {
    private static final Duration RETRY_DELAY = Duration.ofMillis(250);
    private static final Duration NO_TIMEOUT = Duration.ofDays(36_500);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    /** Receives the events of a stream. */
    public interface Listener {
        default void opened() {}

        /** This is called before {@link #ended}, and long before it if the source left processes running. */
        default void exited(int status, boolean more) {}

        void ended();

        /** No other event follows this one. */
        void failed(Refusal why);
    }

    private final CommandEventLoop loop;
    private final CommandContext context;
    private final Listener listener;
    private Duration outageTimeout = NO_TIMEOUT;
    private volatile @Nullable StreamAddress address;
    private boolean isFinished;
    private boolean hasExited;
    private long writeSequence;

    public JobStreamClient(CommandEventLoop loop, Listener listener) {
        this.loop = loop;
        this.listener = listener;
        context = loop.context();
        // Write numbers start from the clock, because they must keep increasing if the command is restarted.
        writeSequence = ChronoUnit.MICROS.between(Instant.EPOCH, context.now().toInstant());
    }

    /** Makes the stream fail after an outage of this length. */
    JobStreamClient withOutageTimeout(Duration timeout) {
        outageTimeout = timeout;
        return this;
    }

    /** Opens the stream. The number distinguishes this command's streams from each other. */
    public void open(String job, int number, StreamSource source) {
        ApiRequest request = ApiRequest.post(
                ApiRequest.memberPath(Api.JOBS, job) + Api.JOB_STREAMS,
                new OpenStreamRequest(context.invocation().id() + "." + number, source));
        loop.register(this);
        send(request, StreamAddress.class, null, opened -> {
            address = opened;
            listener.opened();
            read(0);
        });
    }

    /** Forwards the caller's stdin, and runs a step after its end. */
    public void forwardStdin(Runnable atEnd) {
        CompletableFuture<byte[]> input = context.invocation().readStdinAsync();
        loop.onComplete(input, () -> {
            byte[] bytes = input.exceptionally(unreadable -> new byte[0]).join();
            sendOperation(new StreamOperation.Write(++writeSequence, bytes), taken -> {
                if (bytes.length > 0) {
                    forwardStdin(atEnd);
                } else {
                    atEnd.run();
                }
            });
        });
    }

    void closeStdin() {
        sendOperation(new StreamOperation.Write(++writeSequence, new byte[0]), taken -> {});
    }

    /**
     * Passes on every key press and every change of window size. The caller's terminal stays in raw mode until the
     * command ends.
     */
    public void attachTerminal() {
        context.out().flush();
        context.invocation().terminal().setRaw(true);
        loop.onSignal(Set.of(CatchableSignal.RESIZE), signal -> resize());
        resize();
    }

    /** Closes the stream, with no retry. A stream that stays open ends with its job. */
    CompletableFuture<?> close() {
        return address == null
                ? CompletableFuture.completedFuture(true)
                : context.server()
                        .sendAsync(request(new StreamOperation.Close()).withTimeout(CLOSE_TIMEOUT));
    }

    /** Two resize requests may be reordered, so the size is checked again after each. */
    private void resize() {
        TerminalSize sent = context.invocation().terminal().size();
        sendOperation(new StreamOperation.Resize(sent), done -> {
            if (!sent.equals(context.invocation().terminal().size())) {
                resize();
            }
        });
    }

    private void read(long after) {
        sendOperation(new StreamOperation.Read(after), result -> {
            if (result instanceof StreamResult.Data chunk) {
                print(chunk);
                read(chunk.number());
            } else if (result instanceof StreamResult.Exited exit) {
                exited(exit);
            }
        });
    }

    private void exited(StreamResult.Exited exit) {
        if (!hasExited) {
            hasExited = true;
            listener.exited(exit.status(), exit.more());
        }
        if (exit.more()) {
            read(exit.number());
        } else {
            finish(listener::ended);
        }
    }

    private void print(StreamResult.Data chunk) {
        Uncheck.run(() -> (chunk.stderr()
                        ? context.invocation().stderr()
                        : context.invocation().stdout())
                .write(chunk.data()));
    }

    private void finish(Runnable step) {
        isFinished = true;
        step.run();
        loop.close(this);
    }

    private void sendOperation(StreamOperation operation, Consumer<StreamResult> step) {
        send(request(operation), StreamResult.class, null, result -> {
            if (result instanceof StreamResult.Retry) {
                sendOperation(operation, step);
            } else if (result instanceof StreamResult.Failed failed) {
                finish(() -> listener.failed(new Refusal(ErrorCode.INTERNAL, failed.why(), null)));
            } else {
                step.accept(result);
            }
        });
    }

    private ApiRequest request(StreamOperation operation) {
        return ApiRequest.post(Api.STREAMS, new StreamOperationRequest(requireNonNull(address), operation));
    }

    private <T> void send(ApiRequest request, Class<T> type, @Nullable Instant failingSince, Consumer<T> step) {
        if (isFinished) {
            return;
        }
        CompletableFuture<ApiResponse> answer = context.server().sendAsync(request);
        loop.onComplete(answer, () -> {
            T value;
            try {
                value = Json.readResponse(ApiClient.await(answer).json(), type);
            } catch (ServerUnreachableException | Refusal e) {
                Instant since = requireNonNullElse(failingSince, context.now().toInstant());
                retryOrFail(e, since, () -> send(request, type, since, step));
                return;
            }
            if (!isFinished) {
                step.accept(value);
            }
        });
    }

    private void retryOrFail(RuntimeException failure, Instant since, Runnable retry) {
        if (isFinished) {
            return;
        }
        if (failure instanceof Refusal refusal && refusal.code() != ErrorCode.UNAVAILABLE) {
            finish(() -> listener.failed(refusal));
        } else if (context.now().toInstant().isAfter(since.plus(outageTimeout))) {
            throw failure;
        } else {
            loop.onComplete(context.invocation().delay(RETRY_DELAY), retry);
        }
    }
}
