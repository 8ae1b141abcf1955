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
import org.partita.core.cluster.Hardware;
import org.partita.mom.contain.Containment;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.GpuSurvey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks again and again whether a mom's GPUs are there, so that it offers and gives only those that are. */
final class GpuWatch {
    private static final Logger LOG = LoggerFactory.getLogger(GpuWatch.class);
    private static final Duration PERIOD = Duration.ofSeconds(5);

    private final Containment containment;
    private final Hardware complete;
    private final List<Gpu> offered;
    private Set<Integer> lost = Set.of();

    /** Takes the first look. */
    GpuWatch(Containment containment, Hardware complete) {
        this.containment = containment;
        this.complete = complete;
        offered = containment.offeredGpus();
        survey().ifPresent(this::follow);
    }

    Hardware hardware() {
        return containment.withoutLostGpus(complete);
    }

    /** Call it on the event loop, which a driver that hangs does not hold up. */
    void start(Vertx vertx, Consumer<Hardware> onChange) {
        if (offered.isEmpty()) {
            return;
        }
        vertx.setTimer(
                PERIOD.toMillis(),
                id -> Future.fromCompletionStage(
                                CompletableFuture.supplyAsync(this::survey), vertx.getOrCreateContext())
                        .onSuccess(
                                survey -> survey.filter(this::follow).ifPresent(changed -> onChange.accept(hardware())))
                        .onComplete(done -> start(vertx, onChange)));
    }

    private Optional<GpuSurvey> survey() {
        try {
            return Optional.of(GpuSurvey.take(Path.of("/"), offered));
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("Cannot look at the GPUs: {}", e.toString());
            return Optional.empty();
        }
    }

    /** Returns whether one has been lost or has come back. */
    private boolean follow(GpuSurvey survey) {
        containment.surveyed(survey);
        if (survey.lost().equals(lost)) {
            return false;
        }
        lost = survey.lost();
        LOG.warn(
                "The GPUs that are missing now: {}",
                lost.stream().sorted().map(index -> offered.get(index).id()).toList());
        return true;
    }
}
