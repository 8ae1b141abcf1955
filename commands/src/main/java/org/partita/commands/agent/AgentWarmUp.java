package org.partita.commands.agent;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.partita.commands.relay.CommandDispatcher;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.link.LocalSocket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warms up the JVM by running the real qsub against a stub server, so that this code is loaded before a user needs it.
 * The warm-up has its own sockets and no credential, so it cannot reach the cluster.
 */
public final class AgentWarmUp {
    private static final Logger LOG = LoggerFactory.getLogger(AgentWarmUp.class);
    /** More rounds would gain little, and would slow the server, which starts at the same time. */
    private static final int ROUNDS = 20;

    private static final String LOOP =
            "for i in $(seq " + ROUNDS + "); do \"$0\" -h -o out -v A=1 job.sh || exit; done";

    private AgentWarmUp() {}

    public static void run(Vertx vertx, PbsConf real, CommandDispatcher dispatcher) {
        HttpServer stubServer = vertx.createHttpServer()
                .requestHandler(request ->
                        request.body().onSuccess(body -> request.response().end("{\"id\":\"0\"}")));
        Home stubHome = new Home(real.home().agentPriv());

        PbsConf conf = new PbsConf(
                stubHome.confFile(), real.server(), stubHome, real.exec(), URI.create("http://localhost:0"));
        try (CommandAgent agent = new CommandAgent(vertx, conf, "none", dispatcher)) {
            Files.writeString(conf.file(), conf.text());
            Files.writeString(stubHome.root().resolve("job.sh"), "#!/bin/sh\n#PBS -N job -l walltime=10\ntrue\n");
            new LocalSocket(stubHome.serverSocket()).listen(stubServer::listen).await();
            agent.listen(stubHome.agentSocket());
            ProcessBuilder loop = new ProcessBuilder(
                            "sh", "-c", LOOP, real.bin().resolve("qsub").toString())
                    .directory(stubHome.root().toFile())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            loop.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
            LOG.info(
                    "The rehearsal ended with status {}",
                    loop.start().onExit().join().exitValue());
        } catch (IOException | FatalException e) {
            LOG.warn("The first commands will be slow, since there was no rehearsal: {}", e.getMessage());
        } finally {
            stubServer.close();
        }
    }
}
