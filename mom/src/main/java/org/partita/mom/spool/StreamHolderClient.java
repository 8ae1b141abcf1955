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
import org.partita.core.stream.StreamOperation;
import org.partita.core.stream.StreamResult;

/** Sends stream operations to the stream holder processes of this node. stream_holder.c describes the protocol. */
final class StreamHolderClient {
    private static final long REQUEST_TIMEOUT_MILLIS = 20_000;

    private final Vertx vertx;
    private final NetClient client;

    StreamHolderClient(Vertx vertx) {
        this.vertx = vertx;
        client = vertx.createNetClient();
    }

    /** This method and {@link #perform} fail if no stream holder is listening. */
    Future<StreamResult> ping(Path socket) {
        return send(socket, requestLine("ping", 0, 0));
    }

    Future<StreamResult> perform(Path socket, StreamOperation operation) {
        return send(socket, encode(operation));
    }

    private static Buffer encode(StreamOperation operation) {
        if (operation instanceof StreamOperation.Read read) {
            return requestLine("read", read.after(), 0);
        }
        if (operation instanceof StreamOperation.Write write) {
            return requestLine("write", write.number(), write.data().length).appendBytes(write.data());
        }
        return operation instanceof StreamOperation.Resize resize
                ? requestLine(
                        "resize", resize.window().columns(), resize.window().rows())
                : requestLine("close", 0, 0);
    }

    private static Buffer requestLine(String verb, long first, long second) {
        return Buffer.buffer(verb + " " + first + " " + second + "\n");
    }

    private Future<StreamResult> send(Path socket, Buffer request) {
        return client.connect(new LocalSocket(socket).address()).compose(connection -> {
            Promise<StreamResult> result = Promise.promise();
            Buffer answer = Buffer.buffer();
            long timer = vertx.setTimer(REQUEST_TIMEOUT_MILLIS, id -> result.tryComplete(new StreamResult.Retry()));
            connection.handler(answer::appendBuffer);
            connection.exceptionHandler(reset -> result.tryComplete(new StreamResult.Retry()));
            connection.closeHandler(none -> result.tryComplete(parse(answer.getBytes())));
            connection.write(request);
            return result.future().andThen(done -> {
                vertx.cancelTimer(timer);
                connection.close();
            });
        });
    }

    private static StreamResult parse(byte[] answer) {
        int end = IntStream.range(0, answer.length)
                .filter(i -> answer[i] == '\n')
                .findFirst()
                .orElse(0);
        String[] words = new String(answer, 0, end, UTF_8).split(" ", -1);
        byte[] rest = Arrays.copyOfRange(answer, Math.min(end + 1, answer.length), answer.length);
        return switch (words[0]) {
            case "done" -> new StreamResult.Done();
            case "out", "err" -> new StreamResult.Data(Long.parseLong(words[1]), words[0].equals("err"), rest);
            case "exit" ->
                new StreamResult.Exited(Long.parseLong(words[1]), Integer.parseInt(words[2]), words[3].equals("1"));
            case "failed" -> new StreamResult.Failed(new String(rest, UTF_8));
            default -> new StreamResult.Retry();
        };
    }
}
