package org.partita.commands;

import io.vertx.core.Vertx;
import java.lang.ref.Reference;
import org.partita.commands.agent.Agent;
import org.partita.commands.agent.Rehearsal;
import org.partita.commands.relay.Dispatcher;
import org.partita.core.error.Fatal;
import org.partita.core.home.ConsoleLogs;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.home.Logs;
import org.partita.core.home.PbsConf;
import org.partita.core.home.Slimming;
import org.partita.core.link.Loops;
import org.partita.core.link.PortHold;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** The agent. It stays in the foreground, and is ready when its socket takes connections. */
@Command(
        name = "partita agent",
        description = {
            "Runs this host's agent in the foreground, for the cluster that PBS_CONF_FILE names, else /etc/pbs.conf.",
            "The agent runs qsub, qstat and the other commands for the host's users, and vouches for them to the server.",
            "'partita up' and the unit partita-agent.service start it for you."
        })
public final class AgentMain {
    private AgentMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        try {
            serve(PbsConf.find(System.getenv()));
        } catch (Fatal e) {
            System.err.println("partita agent: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void serve(PbsConf conf) throws InterruptedException {
        Home home = conf.home();
        DaemonLock lock = DaemonLock.acquire(home.agentLock())
                .orElseThrow(() -> new Fatal(home.root() + " has an agent already"));
        try {
            Logs.toDirectory(home.agentLogs());
            PortHold.start(conf);
            Vertx vertx = Loops.create();
            Slimming.start(vertx);
            Dispatcher dispatcher = new Dispatcher(Commands.all());
            new Agent(vertx, conf, home.readCredential(), dispatcher).listen(home.agentSocket());
            LoggerFactory.getLogger(AgentMain.class).info("Listening on {}", home.agentSocket());
            Rehearsal.run(vertx, conf, dispatcher);
            // Every host has an agent, and so it tends the files of all daemons.
            while (true) {
                ConsoleLogs.rotate(home);
                Thread.sleep(ConsoleLogs.PERIOD.toMillis());
            }
        } finally {
            Reference.reachabilityFence(lock);
        }
    }
}
