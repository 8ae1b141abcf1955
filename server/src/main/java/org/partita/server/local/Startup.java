package org.partita.server.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.server.process.Wait;

/** Starts the daemons that are not running, and waits until jobs can run. */
final class Startup {
    private static final Duration LIMIT = Duration.ofSeconds(150);
    private static final Duration LIMIT_PER_NODE = Duration.ofSeconds(2);
    private static final Duration JOINED_LIMIT = Duration.ofSeconds(30);
    private static final Duration SCHEDULER_LIMIT = Duration.ofSeconds(30);

    private final Setup setup;
    private final Home home;
    private final Readiness readiness;
    private final Launcher launcher;
    private final List<Launcher.Launch> wanted = new ArrayList<>();

    Startup(Setup setup) {
        this.setup = setup;
        this.home = setup.conf().home();
        this.readiness = new Readiness(setup);
        this.launcher = Launcher.of(home);
    }

    /** Returns what is amiss, if that is no reason to stop. A scheduler on another host is not this command's to start. */
    Optional<String> run() {
        Optional<String> amiss = startAll();
        launcher.keep(wanted);
        return amiss;
    }

    private Optional<String> startAll() {
        if (!setup.isJoined()) {
            start(home.serverLock(), "server", "server", List.of());
            if (setup.membership() != null) {
                // The others need the ca.pem that it writes.
                require(LIMIT, readiness::lackOfServer);
            }
        }
        start(home.agentLock(), "agent", "agent", List.of());
        createNewNodes();
        for (LocalNode node : setup.nodes()) {
            start(home.momLock(node.name()), "mom-" + node.name(), "mom", node.momArguments());
        }
        if (setup.isJoined()) {
            // A node may well boot before its server.
            return await(JOINED_LIMIT, () -> readiness.lack().isEmpty())
                    ? Optional.empty()
                    : readiness.lack().map(lack -> "For now, " + lack + ". This host's daemons keep trying.");
        }
        require(LIMIT.plus(LIMIT_PER_NODE.multipliedBy(setup.nodes().size())), readiness::lack);
        return await(SCHEDULER_LIMIT, readiness::hasAllSchedulers)
                ? Optional.empty()
                : Optional.of("A scheduler is not connected; qmgr -c 'list sched' shows which, and its log says why.");
    }

    /** Stops the daemons that this has started. */
    void abandon() {
        launcher.abandon();
    }

    /** Nodes are listed and filled in the order of their creation, which moms that race to register would shuffle. */
    private void createNewNodes() {
        List<String> names = setup.nodes().stream()
                .map(LocalNode::name)
                .filter(name -> Files.notExists(home.momPriv(name)))
                .toList();
        if (names.size() > 1) {
            require(LIMIT, readiness::lackForCommands);
            Console console = new Console(setup.conf(), home.root());
            // One that exists already is refused, and keeps its place.
            names.forEach(name -> console.attempt("qmgr", "-c", "create node " + name));
        }
    }

    private void require(Duration limit, Supplier<Optional<String>> lack) {
        if (!await(limit, () -> lack.get().isEmpty())) {
            throw new Fatal("after " + limit.toSeconds() + " s, " + lack.get().orElse("it is not ready")
                    + "; see the logs in " + home.root() + ", or restart it with 'partita down' and 'partita up'");
        }
    }

    private void start(Path lock, String title, String role, List<String> arguments) {
        Launcher.Launch daemon = new Launcher.Launch(title, role, arguments);
        wanted.add(daemon);
        if (!DaemonLock.isHeld(lock)) {
            launcher.start(setup.conf(), daemon);
        }
    }

    private boolean await(Duration limit, BooleanSupplier condition) {
        return Wait.until(limit, () -> {
            launcher.failure().ifPresent(why -> {
                throw new Fatal(why);
            });
            return condition.getAsBoolean();
        });
    }
}
