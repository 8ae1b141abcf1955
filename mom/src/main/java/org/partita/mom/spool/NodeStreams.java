package org.partita.mom.spool;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import org.partita.core.error.InputLimit;
import org.partita.core.stream.StreamResult;
import org.partita.core.wire.ToMom;
import org.partita.mom.launch.StreamOrderEncoder;
import org.partita.mom.run.CannotStartException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages this node's streams, which serve tasks, terminals and qpeek. Each has a directory named RUN.NAME, with its
 * order file and its stream holder's socket.
 */
public final class NodeStreams {
    private static final Logger LOG = LoggerFactory.getLogger(NodeStreams.class);
    private static final String ORDER = "order";
    private static final String SOCKET = "keeper.sock";
    private static final long PING_RETRY_MILLIS = 5;
    private static final int MAX_PINGS = 400;

    private final Vertx vertx;
    private final MomSpool spool;
    private final ShepherdLauncher launcher;
    private final StreamHolderClient holders;

    public NodeStreams(Vertx vertx, MomSpool spool, ShepherdLauncher launcher) {
        this.vertx = vertx;
        this.spool = spool;
        this.launcher = launcher;
        holders = new StreamHolderClient(vertx);
    }

    /** Removes the directories of stream holders that were killed, as after a reboot. */
    public void recover() {
        for (String name : names()) {
            holders.ping(socket(name)).onFailure(dead -> remove(name));
        }
    }

    /** The future never fails: an error becomes a failed stream result. */
    public Future<StreamResult> handle(ToMom.StreamRequest request) {
        String name = RunDirectory.name(request.run()) + "." + request.name();
        return Future.succeededFuture()
                .compose(none -> request instanceof ToMom.OperateOnStream move
                        ? holders.perform(socket(name), move.move())
                                .otherwise(new StreamResult.Failed("the stream is closed"))
                        : open((ToMom.OpenStream) request, name))
                .otherwise(failure -> new StreamResult.Failed(String.valueOf(failure.getMessage())));
    }

    private Future<StreamResult> open(ToMom.OpenStream open, String name) {
        RunDirectory run = spool.directory(open.run());
        Path directory = spool.streamsDirectory().resolve(name);
        if (Files.notExists(directory.resolve(ORDER))) {
            if (!run.isRecorded()) {
                return Future.succeededFuture(new StreamResult.Retry());
            }
            String prefix = RunDirectory.name(open.run()) + ".";
            InputLimit.NODE_STREAMS.check(
                    names().stream().filter(other -> other.startsWith(prefix)).count() + 1);
            writeOrderFile(directory, StreamOrderEncoder.encode(open.source(), run.path()));
        }
        launcher.startStreamHolder(directory);
        return awaitHolder(name, MAX_PINGS);
    }

    private static void writeOrderFile(Path directory, byte[] order) {
        try {
            Path draft = Files.write(Files.createDirectories(directory).resolve("draft"), order);
            Files.move(draft, directory.resolve(ORDER), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new CannotStartException("cannot write to the node's spool: " + e.getMessage());
        }
    }

    private Future<StreamResult> awaitHolder(String name, int pingsLeft) {
        return holders.ping(socket(name))
                .recover(absent -> pingsLeft == 0
                        ? Future.succeededFuture(new StreamResult.Failed("the stream's keeper process does not answer"))
                        : vertx.timer(PING_RETRY_MILLIS).compose(elapsed -> awaitHolder(name, pingsLeft - 1)));
    }

    private Path socket(String name) {
        return launcher.shortPath(spool.streamsDirectory().resolve(name).resolve(SOCKET));
    }

    private List<String> names() {
        return List.of(
                Objects.requireNonNullElse(spool.streamsDirectory().toFile().list(), new String[0]));
    }

    private void remove(String name) {
        try {
            new RunDirectory(spool.streamsDirectory().resolve(name)).delete();
        } catch (IOException e) {
            LOG.error("Cannot remove the directory of stream {}: {}", name, e.toString());
        }
    }
}
