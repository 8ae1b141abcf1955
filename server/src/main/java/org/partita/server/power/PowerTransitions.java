package org.partita.server.power;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.PowerSavingSettings;
import org.partita.core.cluster.PowerState;
import org.partita.server.power.command.SetPowerState;
import org.partita.server.state.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives nodes through powering off and waking. Each step is committed before its command runs, so a new server reruns
 * the commands whose outcome it does not know.
 */
final class PowerTransitions {
    private static final Logger LOG = LoggerFactory.getLogger(PowerTransitions.class);

    private record Attempt(PowerState during, Future<Optional<String>> outcome) {}

    private final Writer writer;
    private final PowerCommandRunner commandRunner;
    private final Map<String, Attempt> attempts = new HashMap<>();

    PowerTransitions(Writer writer, PowerCommandRunner commandRunner) {
        this.writer = writer;
        this.commandRunner = commandRunner;
    }

    /** How many more nodes may enter a phase now. */
    long freeSlots(PowerState.Phase phase) {
        long running = attempts.values().stream()
                .filter(attempt ->
                        attempt.during().phase() == phase && !attempt.outcome().isComplete())
                .count();
        return Math.max(0, PowerCommandRunner.MAX_CONCURRENT - running);
    }

    /** Does nothing while the node's last command is still running. */
    void begin(String mom, PowerState.Phase phase) {
        Attempt last = attempts.get(mom);
        if (last == null || last.outcome().isComplete()) {
            writer.view()
                    .node(mom)
                    .ifPresent(node -> commitPowerState(node, PowerState.entering(phase, writer.now()))
                            .onSuccess(shifted -> writer.view()
                                    .node(mom)
                                    .filter(PowerTransitions::isInTransition)
                                    .ifPresent(this::attemptFor)));
        }
    }

    void advance(List<String> inTransition) {
        attempts.entrySet()
                .removeIf(entry -> entry.getValue().outcome().isComplete()
                        && writer.view()
                                .node(entry.getKey())
                                .filter(PowerTransitions::isInTransition)
                                .isEmpty());
        inTransition.forEach(mom ->
                writer.view().node(mom).filter(PowerTransitions::isInTransition).ifPresent(this::advance));
    }

    private void advance(Node node) {
        Future<Optional<String>> outcome = attemptFor(node).outcome();
        if (!outcome.isComplete()) {
            return;
        }
        boolean poweringOff = node.power().phase() == PowerState.Phase.FALLING_ASLEEP;
        if (poweringOff && !node.up()) {
            // The command's result is ignored, because one that powers off the far end of its own connection often
            // fails for that reason.
            commitPowerState(node, PowerState.entering(PowerState.Phase.ASLEEP, writer.now()));
            return;
        }
        long timeoutSeconds = writer.view().server().powerSavingSettings().wakeSeconds();
        // The timeout starts no earlier than this server became active, because no mom could connect before that.
        boolean overdue = writer.now() - Math.max(node.power().since(), writer.activeSince()) >= timeoutSeconds;
        String timeoutMessage = "its mom " + (poweringOff ? "was still connected" : "did not connect") + " after "
                + timeoutSeconds + " s";
        outcome.result()
                .map(failure -> commandFor(node).name() + " " + failure)
                .or(() -> overdue ? Optional.of(timeoutMessage) : Optional.empty())
                .map(cause -> (poweringOff ? "did not go to sleep: " : "did not wake: ") + cause)
                .ifPresent(fault -> {
                    LOG.warn("Node {} {}", node.name(), fault);
                    commitPowerState(node, PowerState.failed(fault));
                });
    }

    private Attempt attemptFor(Node node) {
        Attempt known = attempts.get(node.name());
        if (known != null && known.during().equals(node.power())) {
            return known;
        }
        PowerSavingSettings saving = writer.view().server().powerSavingSettings();
        LOG.info("Running {} for {}", commandFor(node).name(), node.name());
        Attempt attempt = new Attempt(
                node.power(),
                saving.commandLine(commandFor(node))
                        .map(words -> commandRunner.run(
                                Stream.concat(words.stream(), Stream.of(node.name()))
                                        .toList(),
                                saving.wakeSeconds()))
                        .orElseGet(() -> Future.succeededFuture(Optional.of("is not set"))));
        attempts.put(node.name(), attempt);
        return attempt;
    }

    private Future<Boolean> commitPowerState(Node node, PowerState next) {
        return writer.execute(new SetPowerState(node, next));
    }

    private static Attribute<String> commandFor(Node node) {
        return node.power().phase() == PowerState.Phase.WAKING
                ? PowerSavingSettings.WAKE_COMMAND
                : PowerSavingSettings.SLEEP_COMMAND;
    }

    private static boolean isInTransition(Node node) {
        return node.power().phase() == PowerState.Phase.WAKING
                || node.power().phase() == PowerState.Phase.FALLING_ASLEEP;
    }
}
