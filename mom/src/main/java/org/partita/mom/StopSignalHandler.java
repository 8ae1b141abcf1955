package org.partita.mom;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.home.SignalHandlers;
import org.partita.core.json.Json;
import org.partita.core.wire.FromMom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops the mom on SIGTERM or SIGINT. If its jobs keep running, it tells the server, either at once or through a
 * {@link StopNotifier}, so that the server does not requeue them.
 */
final class StopSignalHandler {
    private static final Logger LOG = LoggerFactory.getLogger(StopSignalHandler.class);
    private static final long TIMEOUT_SECONDS = 2;
    private static final Map<String, Integer> EXIT_STATUSES = Map.of("TERM", 128 + 15, "INT", 128 + 2);

    private StopSignalHandler() {}

    /**
     * Installs the signal handlers.
     *
     * @param announce tells the server about the stop, and completes when there is nothing more to wait for
     */
    static void install(
            PbsConf conf, String node, Supplier<CompletableFuture<?>> announce, Supplier<FromMom.Stopped> notice) {
        Home home = conf.home();
        try {
            Files.deleteIfExists(home.momStoppedMarker(node));
            Files.deleteIfExists(home.endingJobsMarker());
        } catch (IOException e) {
            throw new FatalException("cannot tidy " + home.momPriv(node) + ": " + e.getMessage(), e);
        }
        EXIT_STATUSES.forEach((signal, status) -> SignalHandlers.register(signal, () -> {
            try {
                if (!Files.exists(home.endingJobsMarker()) && !isMachineShuttingDown()) {
                    announce.get().get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
                }
            } catch (InterruptedException | ExecutionException | TimeoutException e) {
                writeStopNotice(conf, notice.get());
            } finally {
                System.exit(status);
            }
        }));
    }

    private static void writeStopNotice(PbsConf conf, FromMom.Stopped notice) {
        Home home = conf.home();
        try {
            Path draft = Files.createTempFile(home.momPriv(notice.node()), "stopped", ".draft");
            Files.move(
                    Files.write(draft, Json.bytes(notice)),
                    home.momStoppedMarker(notice.node()),
                    StandardCopyOption.ATOMIC_MOVE);
            if (!notice.known().isEmpty()) {
                StopNotifier.start(conf, notice.node());
                LOG.warn("No server has confirmed this stop, so a process stays behind to tell the next");
            }
        } catch (IOException e) {
            LOG.warn("Cannot leave a notice of this stop, so the server may requeue the jobs: {}", e.toString());
        }
    }

    /** When the machine shuts down, the jobs end too and should be requeued. */
    private static boolean isMachineShuttingDown() throws InterruptedException {
        if (!Files.isDirectory(Path.of("/run/systemd/system"))) {
            return false;
        }
        try {
            Process systemctl = new ProcessBuilder("systemctl", "is-system-running").start();
            return systemctl.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    && "stopping".equals(systemctl.inputReader(UTF_8).readLine());
        } catch (IOException e) {
            LOG.warn("Cannot ask systemd whether the machine is shutting down: {}", e.toString());
            return false;
        }
    }
}
