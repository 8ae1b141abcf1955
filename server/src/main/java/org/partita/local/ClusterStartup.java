package org.partita.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.server.os.Polling;

/** Starts the daemons that are not running, and waits until jobs can run. */
final class ClusterStartup {
    private static final Duration TIMEOUT = Duration.ofSeconds(150);
    private static final Duration TIMEOUT_PER_NODE = Duration.ofSeconds(2);
    private static final Duration JOINED_HOST_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration SCHEDULER_TIMEOUT = Duration.ofSeconds(30);

    private final HomeSettings settings;
    private final Home home;
    private final ReadinessProbe readiness;
    private final DaemonLauncher launcher;
    private final List<DaemonLauncher.DaemonSpec> wanted = new ArrayList<>();

    ClusterStartup(HomeSettings settings) {
        this.settings = settings;
        this.home = settings.conf().home();
        this.readiness = new ReadinessProbe(settings);
        this.launcher = DaemonLauncher.of(home);
    }

    /**
     * Returns a warning for a problem that is not fatal. For example, this command cannot start a scheduler that
     * belongs on another host.
     */
    Optional<String> run() {
        Optional<String> warning = startAll();
        launcher.enableAtBoot(wanted);
        return warning;
    }

    private Optional<String> startAll() {
        if (!settings.isJoined()) {
            startUnlessRunning(home.serverLock(), "server", "server", List.of());
            if (settings.membership() != null) {
                // The other daemons need the ca.pem that the server writes.
                awaitOrFail(TIMEOUT, readiness::whyServerUnreachable);
            }
        }
        startUnlessRunning(home.agentLock(), "agent", "agent", List.of());
        createNewNodes();
        for (LocalNode node : settings.nodes()) {
            startUnlessRunning(home.momLock(node.name()), "mom-" + node.name(), "mom", node.momArguments());
        }
        if (settings.isJoined()) {
            // A timeout is only a warning here, because a node may boot before its server.
            return await(JOINED_HOST_TIMEOUT, () -> readiness.whyNotReady().isEmpty())
                    ? Optional.empty()
                    : readiness
                            .whyNotReady()
                            .map(problem -> "For now, " + problem + ". This host's daemons keep trying.");
        }
        awaitOrFail(TIMEOUT.plus(TIMEOUT_PER_NODE.multipliedBy(settings.nodes().size())), readiness::whyNotReady);
        return await(SCHEDULER_TIMEOUT, readiness::hasAllSchedulers)
                ? Optional.empty()
                : Optional.of("A scheduler is not connected; qmgr -c 'list sched' shows which, and its log says why.");
    }

    /** Stops the daemons that this start-up launched. */
    void stopStarted() {
        launcher.stopStarted();
    }

    /**
     * Nodes are listed and filled in order of creation. They are created here, because moms that race to register would
     * shuffle that order.
     */
    private void createNewNodes() {
        List<String> names = settings.nodes().stream()
                .map(LocalNode::name)
                .filter(name -> Files.notExists(home.momPriv(name)))
                .toList();
        if (names.size() > 1) {
            awaitOrFail(TIMEOUT, readiness::whyCommandsNotReady);
            ClusterCommandRunner commands = new ClusterCommandRunner(settings.conf(), home.root());
            // Creating a node that already exists fails, and the node keeps its position.
            names.forEach(name -> commands.tryRun("qmgr", "-c", "create node " + name));
        }
    }

    private void awaitOrFail(Duration timeout, Supplier<Optional<String>> problem) {
        if (!await(timeout, () -> problem.get().isEmpty())) {
            throw new FatalException("after " + timeout.toSeconds() + " s, "
                    + problem.get().orElse("it is not ready") + "; see the logs in " + home.root()
                    + ", or restart it with 'partita down' and 'partita up'");
        }
    }

    private void startUnlessRunning(Path lock, String title, String role, List<String> arguments) {
        DaemonLauncher.DaemonSpec daemon = new DaemonLauncher.DaemonSpec(title, role, arguments);
        wanted.add(daemon);
        if (!DaemonLock.isHeld(lock)) {
            launcher.start(settings.conf(), daemon);
        }
    }

    private boolean await(Duration timeout, BooleanSupplier condition) {
        return Polling.until(timeout, () -> {
            launcher.startFailure().ifPresent(why -> {
                throw new FatalException(why);
            });
            return condition.getAsBoolean();
        });
    }
}
