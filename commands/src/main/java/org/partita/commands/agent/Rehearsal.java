package org.partita.commands.agent;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.partita.commands.relay.Dispatcher;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.link.LocalSocket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the real qsub against a stand-in server, so that the JVM has loaded that path before a user needs
 * it. It has sockets of its own and no credential, so it cannot reach the cluster.
 */
public final class Rehearsal {
    private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);
    /** More would slow the server, which starts at the same time, and gain little. */
    private static final int ROUNDS = 20;

    private static final String LOOP =
            "for i in $(seq " + ROUNDS + "); do \"$0\" -h -o out -v A=1 job.sh || exit; done";

    private Rehearsal() {}

    public static void run(Vertx vertx, PbsConf real, Dispatcher dispatcher) {
        HttpServer standIn = vertx.createHttpServer()
                .requestHandler(request ->
                        request.body().onSuccess(body -> request.response().end("{\"id\":\"0\"}")));
        Home stage = new Home(real.home().agentPriv());

        PbsConf conf =
                new PbsConf(stage.confFile(), real.server(), stage, real.exec(), URI.create("http://localhost:0"));
        try (Agent agent = new Agent(vertx, conf, "none", dispatcher)) {
            Files.writeString(conf.file(), conf.text());
            Files.writeString(stage.root().resolve("job.sh"), "#!/bin/sh\n#PBS -N job -l walltime=10\ntrue\n");
            new LocalSocket(stage.serverSocket()).listen(standIn::listen).await();
            agent.listen(stage.agentSocket());
            ProcessBuilder loop = new ProcessBuilder(
                            "sh", "-c", LOOP, real.bin().resolve("qsub").toString())
                    .directory(stage.root().toFile())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            loop.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
            LOG.info(
                    "The rehearsal ended with status {}",
                    loop.start().onExit().join().exitValue());
        } catch (IOException | Fatal e) {
            LOG.warn("The first commands will be slow, since there was no rehearsal: {}", e.getMessage());
        } finally {
            standIn.close();
        }
    }
}
