package org.partita.commands;

import io.vertx.core.Vertx;
import java.lang.ref.Reference;
import org.partita.commands.agent.AgentWarmUp;
import org.partita.commands.agent.CommandAgent;
import org.partita.commands.relay.CommandDispatcher;
import org.partita.core.error.FatalException;
import org.partita.core.home.ConsoleLogs;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.home.IdleGc;
import org.partita.core.home.LogSetup;
import org.partita.core.home.PbsConf;
import org.partita.core.link.PortGuard;
import org.partita.core.link.VertxFactory;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** The entry point of the agent. It stays in the foreground, and is ready when its socket accepts connections. */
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
        } catch (FatalException e) {
            System.err.println("partita agent: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void serve(PbsConf conf) throws InterruptedException {
        Home home = conf.home();
        DaemonLock lock = DaemonLock.acquire(home.agentLock())
                .orElseThrow(() -> new FatalException(home.root() + " has an agent already"));
        try {
            LogSetup.toDirectory(home.agentLogs());
            PortGuard.start(conf);
            Vertx vertx = VertxFactory.create();
            IdleGc.start(vertx);
            CommandDispatcher dispatcher = new CommandDispatcher(CommandRegistry.all());
            new CommandAgent(vertx, conf, home.readCredential(), dispatcher).listen(home.agentSocket());
            LoggerFactory.getLogger(AgentMain.class).info("Listening on {}", home.agentSocket());
            AgentWarmUp.run(vertx, conf, dispatcher);
            // Every host has an agent, so the agent rotates the console logs of all daemons.
            while (true) {
                ConsoleLogs.rotate(home);
                Thread.sleep(ConsoleLogs.ROTATION_PERIOD.toMillis());
            }
        } finally {
            Reference.reachabilityFence(lock);
        }
    }
}
