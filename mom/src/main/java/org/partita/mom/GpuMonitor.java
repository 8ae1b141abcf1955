package org.partita.mom;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.partita.core.cluster.NodeHardware;
import org.partita.mom.contain.JobContainment;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.GpuScan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls a mom's GPUs, so that it offers and assigns only those that are present. */
final class GpuMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(GpuMonitor.class);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

    private final JobContainment containment;
    private final NodeHardware fullHardware;
    private final List<Gpu> offered;
    private Set<Integer> lost = Set.of();

    /** Performs the first scan. */
    GpuMonitor(JobContainment containment, NodeHardware fullHardware) {
        this.containment = containment;
        this.fullHardware = fullHardware;
        offered = containment.offeredGpus();
        scan().ifPresent(this::applyScan);
    }

    NodeHardware hardware() {
        return containment.withoutLostGpus(fullHardware);
    }

    /**
     * Starts polling. Call it on the event loop. Scans run on another thread, so a driver that hangs does not block the
     * loop.
     */
    void start(Vertx vertx, Consumer<NodeHardware> onChange) {
        if (offered.isEmpty()) {
            return;
        }
        vertx.setTimer(
                POLL_INTERVAL.toMillis(),
                id -> Future.fromCompletionStage(CompletableFuture.supplyAsync(this::scan), vertx.getOrCreateContext())
                        .onSuccess(
                                scan -> scan.filter(this::applyScan).ifPresent(changed -> onChange.accept(hardware())))
                        .onComplete(done -> start(vertx, onChange)));
    }

    private Optional<GpuScan> scan() {
        try {
            return Optional.of(GpuScan.scan(Path.of("/"), offered));
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("Cannot look at the GPUs: {}", e.toString());
            return Optional.empty();
        }
    }

    /** Returns whether a GPU has been lost or has come back. */
    private boolean applyScan(GpuScan scan) {
        containment.updateGpuScan(scan);
        if (scan.lostIndices().equals(lost)) {
            return false;
        }
        lost = scan.lostIndices();
        LOG.warn(
                "The GPUs that are missing now: {}",
                lost.stream().sorted().map(index -> offered.get(index).id()).toList());
        return true;
    }
}
