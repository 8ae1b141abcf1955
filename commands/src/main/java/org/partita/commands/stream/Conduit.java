package org.partita.commands.stream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.client.Response;
import org.partita.commands.client.Unreachable;
import org.partita.commands.command.Call;
import org.partita.commands.invocation.Signal;
import org.partita.commands.invocation.Terminal;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.partita.core.stream.Address;
import org.partita.core.stream.Move;
import org.partita.core.stream.Opening;
import org.partita.core.stream.Result;
import org.partita.core.stream.Source;
import org.partita.core.stream.Turn;
import org.partita.core.stream.Window;

/** One stream, copied to the caller's output. A piece is asked for when the last is out, and moves outlast outages. */
public final class Conduit {
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration FOR_EVER = Duration.ofDays(36_500);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(2);

    /** What the command does as the stream goes on. */
    public interface Listener {
        default void opened() {}

        /** It comes before {@link #ended}, and long before if the source left processes behind. */
        default void exited(int status, boolean more) {}

        void ended();

        /** Nothing follows it. */
        void failed(Refusal why);
    }

    private final Pump pump;
    private final Call call;
    private final Listener listener;
    private Duration patience = FOR_EVER;
    private volatile @Nullable Address address;
    private boolean isOver;
    private boolean hasExited;
    private long writes;

    public Conduit(Pump pump, Listener listener) {
        this.pump = pump;
        this.listener = listener;
        call = pump.call();
        // They must go on rising if the command is run again.
        writes = ChronoUnit.MICROS.between(Instant.EPOCH, now());
    }

    /** Fails after an outage of this length. */
    Conduit withPatience(Duration longest) {
        patience = longest;
        return this;
    }

    /** The number tells this command's streams apart. */
    public void open(String job, int number, Source source) {
        Request request = Request.post(
                Request.member(Api.JOBS, job) + Api.JOB_STREAMS,
                new Opening(call.invocation().id() + "." + number, source));
        pump.opening(this);
        send(request, Address.class, null, opened -> {
            address = opened;
            listener.opened();
            read(0);
        });
    }

    /** Copies the caller's stdin, and takes a step after its end. */
    public void feed(Runnable atEnd) {
        CompletableFuture<byte[]> input = call.invocation().nextInput();
        pump.when(input, () -> {
            byte[] bytes = input.exceptionally(unreadable -> new byte[0]).join();
            move(new Move.Write(++writes, bytes), taken -> {
                if (bytes.length > 0) {
                    feed(atEnd);
                } else {
                    atEnd.run();
                }
            });
        });
    }

    void giveNoInput() {
        move(new Move.Write(++writes, new byte[0]), taken -> {});
    }

    /** Passes every key and each new size on. The caller's terminal stays raw until the command ends. */
    public void mirrorTerminal() {
        call.out().flush();
        call.invocation().terminal().setRaw(true);
        pump.onSignal(Set.of(Signal.RESIZE), signal -> resize());
        resize();
    }

    public static Window window(Call call) {
        Terminal.Size size = call.invocation().terminal().size();
        return new Window(size.columns(), size.rows());
    }

    /** Tries once. A stream that stays open ends with its job. */
    CompletableFuture<?> close() {
        return address == null
                ? CompletableFuture.completedFuture(true)
                : call.server().start(request(new Move.Close()).withPatience(CLOSE_PATIENCE));
    }

    /** Two moves may overtake each other, so the size is looked at again after each. */
    private void resize() {
        Window sent = window(call);
        move(new Move.Resize(sent), done -> {
            if (!sent.equals(window(call))) {
                resize();
            }
        });
    }

    private void read(long after) {
        move(new Move.Read(after), result -> {
            if (result instanceof Result.Data piece) {
                print(piece);
                read(piece.number());
            } else if (result instanceof Result.Exited exit) {
                exited(exit);
            }
        });
    }

    private void exited(Result.Exited exit) {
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

    private void print(Result.Data piece) {
        try {
            (piece.stderr() ? call.invocation().stderr() : call.invocation().stdout()).write(piece.data());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void finish(Runnable step) {
        isOver = true;
        step.run();
        pump.close(this);
    }

    private void move(Move move, Consumer<Result> step) {
        send(request(move), Result.class, null, result -> {
            if (result instanceof Result.Again) {
                move(move, step);
            } else if (result instanceof Result.Failed failed) {
                finish(() -> listener.failed(new Refusal(ErrorCode.INTERNAL, failed.why(), null)));
            } else {
                step.accept(result);
            }
        });
    }

    private Request request(Move move) {
        return Request.post(Api.STREAMS, new Turn(requireNonNull(address), move));
    }

    private <T> void send(Request request, Class<T> type, @Nullable Instant failingSince, Consumer<T> step) {
        if (isOver) {
            return;
        }
        CompletableFuture<Response> answer = call.server().start(request);
        pump.when(answer, () -> {
            T value;
            try {
                value = Json.answer(Client.await(answer).json(), type);
            } catch (Unreachable | Refusal e) {
                Instant since = requireNonNullElse(failingSince, now());
                recover(e, since, () -> send(request, type, since, step));
                return;
            }
            if (!isOver) {
                step.accept(value);
            }
        });
    }

    private void recover(RuntimeException failure, Instant since, Runnable again) {
        if (isOver) {
            return;
        }
        if (failure instanceof Refusal refusal && refusal.code() != ErrorCode.UNAVAILABLE) {
            finish(() -> listener.failed(refusal));
        } else if (now().isAfter(since.plus(patience))) {
            throw failure;
        } else {
            pump.when(call.invocation().delay(PAUSE), again);
        }
    }

    private Instant now() {
        return call.invocation().clock().instant();
    }
}
