package org.partita.mom.spool;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import org.partita.core.error.Limit;
import org.partita.core.stream.Result;
import org.partita.core.wire.ToMom;
import org.partita.mom.launch.StreamOrder;
import org.partita.mom.run.CannotStart;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's streams. Each has a directory, named RUN.NAME, with its order and its keeper's socket. */
public final class Streams {
    private static final Logger LOG = LoggerFactory.getLogger(Streams.class);
    private static final String ORDER = "order";
    private static final String SOCKET = "keeper.sock";
    private static final long PING_AGAIN_MILLIS = 5;
    private static final int MOST_PINGS = 400;

    private final Vertx vertx;
    private final Spool spool;
    private final Launcher launcher;
    private final Keepers keepers;

    public Streams(Vertx vertx, Spool spool, Launcher launcher) {
        this.vertx = vertx;
        this.spool = spool;
        this.launcher = launcher;
        keepers = new Keepers(vertx);
    }

    /** Removes what killed keepers have left, as after a reboot. */
    public void recover() {
        for (String name : names()) {
            keepers.ping(socket(name)).onFailure(dead -> remove(name));
        }
    }

    /** The result never fails. */
    public Future<Result> answer(ToMom.OnStream question) {
        String name = RunDirectory.name(question.run()) + "." + question.name();
        return Future.succeededFuture()
                .compose(none -> question instanceof ToMom.MoveStream move
                        ? keepers.make(socket(name), move.move()).otherwise(new Result.Failed("the stream is closed"))
                        : open((ToMom.OpenStream) question, name))
                .otherwise(failure -> new Result.Failed(String.valueOf(failure.getMessage())));
    }

    private Future<Result> open(ToMom.OpenStream open, String name) {
        RunDirectory run = spool.directory(open.run());
        Path directory = spool.streams().resolve(name);
        if (Files.notExists(directory.resolve(ORDER))) {
            if (!run.isOnRecord()) {
                return Future.succeededFuture(new Result.Again());
            }
            String prefix = RunDirectory.name(open.run()) + ".";
            Limit.NODE_STREAMS.check(
                    names().stream().filter(other -> other.startsWith(prefix)).count() + 1);
            record(directory, StreamOrder.of(open.source(), run.path()));
        }
        launcher.keep(directory);
        return awaitKeeper(name, MOST_PINGS);
    }

    private static void record(Path directory, byte[] order) {
        try {
            Path draft = Files.write(Files.createDirectories(directory).resolve("draft"), order);
            Files.move(draft, directory.resolve(ORDER), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new CannotStart("cannot write to the node's spool: " + e.getMessage());
        }
    }

    private Future<Result> awaitKeeper(String name, int pings) {
        return keepers.ping(socket(name))
                .recover(absent -> pings == 0
                        ? Future.succeededFuture(new Result.Failed("the stream's keeper process does not answer"))
                        : vertx.timer(PING_AGAIN_MILLIS).compose(elapsed -> awaitKeeper(name, pings - 1)));
    }

    private Path socket(String name) {
        return launcher.shortPath(spool.streams().resolve(name).resolve(SOCKET));
    }

    private List<String> names() {
        return List.of(Objects.requireNonNullElse(spool.streams().toFile().list(), new String[0]));
    }

    private void remove(String name) {
        try {
            new RunDirectory(spool.streams().resolve(name)).delete();
        } catch (IOException e) {
            LOG.error("Cannot remove the directory of stream {}: {}", name, e.toString());
        }
    }
}
