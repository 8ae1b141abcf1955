package org.partita.mom.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.partita.core.link.LocalSocket;
import org.partita.core.stream.Move;
import org.partita.core.stream.Result;

/** Passes moves to the processes that hold this node's streams. keeper.c has the protocol. */
final class Keepers {
    private static final long LONGEST_WAIT_MILLIS = 20_000;

    private final Vertx vertx;
    private final NetClient client;

    Keepers(Vertx vertx) {
        this.vertx = vertx;
        client = vertx.createNetClient();
    }

    /** These fail if no keeper listens. */
    Future<Result> ping(Path socket) {
        return ask(socket, line("ping", 0, 0));
    }

    Future<Result> make(Path socket, Move move) {
        return ask(socket, request(move));
    }

    private static Buffer request(Move move) {
        if (move instanceof Move.Read read) {
            return line("read", read.after(), 0);
        }
        if (move instanceof Move.Write write) {
            return line("write", write.number(), write.data().length).appendBytes(write.data());
        }
        return move instanceof Move.Resize resize
                ? line("resize", resize.window().columns(), resize.window().rows())
                : line("close", 0, 0);
    }

    private static Buffer line(String verb, long first, long second) {
        return Buffer.buffer(verb + " " + first + " " + second + "\n");
    }

    private Future<Result> ask(Path socket, Buffer request) {
        return client.connect(new LocalSocket(socket).address()).compose(connection -> {
            Promise<Result> result = Promise.promise();
            Buffer answer = Buffer.buffer();
            long timer = vertx.setTimer(LONGEST_WAIT_MILLIS, id -> result.tryComplete(new Result.Again()));
            connection.handler(answer::appendBuffer);
            connection.exceptionHandler(reset -> result.tryComplete(new Result.Again()));
            connection.closeHandler(none -> result.tryComplete(parse(answer.getBytes())));
            connection.write(request);
            return result.future().andThen(done -> {
                vertx.cancelTimer(timer);
                connection.close();
            });
        });
    }

    private static Result parse(byte[] answer) {
        int end = IntStream.range(0, answer.length)
                .filter(i -> answer[i] == '\n')
                .findFirst()
                .orElse(0);
        String[] words = new String(answer, 0, end, UTF_8).split(" ", -1);
        byte[] rest = Arrays.copyOfRange(answer, Math.min(end + 1, answer.length), answer.length);
        return switch (words[0]) {
            case "done" -> new Result.Done();
            case "out", "err" -> new Result.Data(Long.parseLong(words[1]), words[0].equals("err"), rest);
            case "exit" ->
                new Result.Exited(Long.parseLong(words[1]), Integer.parseInt(words[2]), words[3].equals("1"));
            case "failed" -> new Result.Failed(new String(rest, UTF_8));
            default -> new Result.Again();
        };
    }
}
