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
import org.partita.core.cluster.PowerState.Phase;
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
    private final PowerCommandRunner runner;
    private final Map<String, Attempt> attempts = new HashMap<>();

    PowerTransitions(Writer writer, PowerCommandRunner runner) {
        this.writer = writer;
        this.runner = runner;
    }

    /** How many more nodes may enter a phase now. */
    long freeSlots(Phase phase) {
        long running = attempts.values().stream()
                .filter(attempt ->
                        attempt.during().phase() == phase && !attempt.outcome().isComplete())
                .count();
        return Math.max(0, PowerCommandRunner.MAX_CONCURRENT - running);
    }

    /** Does nothing while the node's last command is still running. */
    void begin(String mom, Phase phase) {
        Attempt last = attempts.get(mom);
        if (last == null || last.outcome().isComplete()) {
            writer.view()
                    .node(mom)
                    .ifPresent(node -> commitPowerState(node, PowerState.entering(phase, writer.now()))
                            .onSuccess(shifted -> inTransition(mom).ifPresent(this::attemptFor)));
        }
    }

    void advance(List<String> moms) {
        attempts.entrySet()
                .removeIf(entry -> entry.getValue().outcome().isComplete()
                        && inTransition(entry.getKey()).isEmpty());
        moms.forEach(mom -> inTransition(mom).ifPresent(this::advance));
    }

    private void advance(Node node) {
        Future<Optional<String>> outcome = attemptFor(node).outcome();
        if (!outcome.isComplete()) {
            return;
        }
        boolean poweringOff = node.power().phase() == Phase.FALLING_ASLEEP;
        if (poweringOff && !node.up()) {
            // The command's result is ignored, because one that powers off the far end of its own connection often
            // fails for that reason.
            commitPowerState(node, PowerState.entering(Phase.ASLEEP, writer.now()));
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
                        .map(words -> Stream.concat(words.stream(), Stream.of(node.name()))
                                .toList())
                        .map(command -> runner.run(command, saving.wakeSeconds()))
                        .orElseGet(() -> Future.succeededFuture(Optional.of("is not set"))));
        attempts.put(node.name(), attempt);
        return attempt;
    }

    private Future<Boolean> commitPowerState(Node node, PowerState next) {
        return writer.execute(new SetPowerState(node, next));
    }

    private static Attribute<String> commandFor(Node node) {
        return node.power().phase() == Phase.WAKING
                ? PowerSavingSettings.WAKE_COMMAND
                : PowerSavingSettings.SLEEP_COMMAND;
    }

    /** Returns the mom's node if it is waking or powering off. */
    private Optional<Node> inTransition(String mom) {
        return writer.view()
                .node(mom)
                .filter(node ->
                        node.power().phase() == Phase.WAKING || node.power().phase() == Phase.FALLING_ASLEEP);
    }
}
