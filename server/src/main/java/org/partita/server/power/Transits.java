package org.partita.server.power;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Power;
import org.partita.core.cluster.PowerSaving;
import org.partita.server.machine.node.ShiftPower;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees nodes through falling asleep and waking. The step is committed before its command runs, so a new server runs
 * again the commands whose outcome it does not know.
 */
final class Transits {
    private static final Logger LOG = LoggerFactory.getLogger(Transits.class);

    private record Attempt(Power during, Future<Optional<String>> outcome) {}

    private final Writer writer;
    private final Switches switches;
    private final Map<String, Attempt> attempts = new HashMap<>();

    Transits(Writer writer, Switches switches) {
        this.writer = writer;
        this.switches = switches;
    }

    /** How many more nodes may enter a phase now. */
    long room(Power.Phase phase) {
        long running = attempts.values().stream()
                .filter(attempt ->
                        attempt.during().phase() == phase && !attempt.outcome().isComplete())
                .count();
        return Math.max(0, Switches.MOST_AT_ONCE - running);
    }

    /** Does nothing while the node's last command is still running. */
    void begin(String mom, Power.Phase phase) {
        Attempt last = attempts.get(mom);
        if (last == null || last.outcome().isComplete()) {
            writer.view()
                    .node(mom)
                    .ifPresent(node -> shift(node, Power.entering(phase, writer.now()))
                            .onSuccess(shifted -> writer.view()
                                    .node(mom)
                                    .filter(Transits::isMoving)
                                    .ifPresent(this::attemptFor)));
        }
    }

    void follow(List<String> moving) {
        attempts.entrySet()
                .removeIf(entry -> entry.getValue().outcome().isComplete()
                        && writer.view()
                                .node(entry.getKey())
                                .filter(Transits::isMoving)
                                .isEmpty());
        moving.forEach(mom -> writer.view().node(mom).filter(Transits::isMoving).ifPresent(this::follow));
    }

    private void follow(Node node) {
        Future<Optional<String>> outcome = attemptFor(node).outcome();
        if (!outcome.isComplete()) {
            return;
        }
        boolean falling = node.power().phase() == Power.Phase.FALLING_ASLEEP;
        if (falling && !node.up()) {
            // A command that switches off the far end of its own connection often fails for that.
            shift(node, Power.entering(Power.Phase.ASLEEP, writer.now()));
            return;
        }
        long patience = writer.view().server().powerSaving().wakeSeconds();
        // No mom could reach a server that was not there.
        boolean overdue = writer.now() - Math.max(node.power().since(), writer.activeSince()) >= patience;
        String silence =
                "its mom " + (falling ? "was still connected" : "did not connect") + " after " + patience + " s";
        outcome.result()
                .map(failure -> commandFor(node).name() + " " + failure)
                .or(() -> overdue ? Optional.of(silence) : Optional.empty())
                .map(cause -> (falling ? "did not go to sleep: " : "did not wake: ") + cause)
                .ifPresent(fault -> {
                    LOG.warn("Node {} {}", node.name(), fault);
                    shift(node, Power.failed(fault));
                });
    }

    private Attempt attemptFor(Node node) {
        Attempt known = attempts.get(node.name());
        if (known != null && known.during().equals(node.power())) {
            return known;
        }
        PowerSaving saving = writer.view().server().powerSaving();
        LOG.info("Running {} for {}", commandFor(node).name(), node.name());
        Attempt attempt = new Attempt(
                node.power(),
                saving.words(commandFor(node))
                        .map(words -> switches.run(
                                Stream.concat(words.stream(), Stream.of(node.name()))
                                        .toList(),
                                saving.wakeSeconds()))
                        .orElseGet(() -> Future.succeededFuture(Optional.of("is not set"))));
        attempts.put(node.name(), attempt);
        return attempt;
    }

    private Future<Boolean> shift(Node node, Power next) {
        return writer.execute(new ShiftPower(node, next));
    }

    private static Attribute<String> commandFor(Node node) {
        return node.power().phase() == Power.Phase.WAKING ? PowerSaving.WAKE_COMMAND : PowerSaving.SLEEP_COMMAND;
    }

    private static boolean isMoving(Node node) {
        return node.power().phase() == Power.Phase.WAKING || node.power().phase() == Power.Phase.FALLING_ASLEEP;
    }
}
