package org.partita.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.RelayTestHost;
import org.partita.core.api.Api;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.home.Version;
import org.partita.core.json.Json;

/** Tests the real relay against agents in separate JVMs, which die or are absent. */
class AgentFaultTest {
    private static final String STORED = "{\"id\": \"7.pbshost\"}";

    @TempDir
    Path root;

    private RelayTestHost host;

    @BeforeEach
    void install() throws IOException {
        host = new RelayTestHost(root, "qsub", "pbsnodes", "qdel", "qstat");
    }

    @AfterEach
    void stop() {
        host.close();
    }

    private Process startAgent() throws IOException {
        Path socket = host.conf.home().agentSocket();
        Files.deleteIfExists(socket);
        Process agent = host.start("exec libexec/partita-java agent");
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(socket));
        return agent;
    }

    private static void kill(Process agent) {
        agent.descendants().forEach(ProcessHandle::destroyForcibly);
        agent.destroyForcibly().onExit().join();
    }

    @Test
    void aCommandComesBackWhenABusyServerSaysSo() throws Exception {
        startAgent();
        Process qsub = host.start("echo true | qsub");
        HttpServerRequest first = host.nextRequest();
        first.response().setStatusCode(429).putHeader("Retry-After", "0").end("{}");
        HttpServerRequest again = host.nextRequest();
        assertThat(host.bodyOf(again)).isEqualTo(host.bodyOf(first));
        again.response().end(STORED);
        assertThat(RelayTestHost.awaitResult(qsub)).isEqualTo(new CommandResult(0, "7.pbshost\n", ""));

        Process qdel = host.start("qdel 7");
        host.nextRequest()
                .response()
                .setStatusCode(429)
                .putHeader("Retry-After", "3600")
                .end(Json.text(ProblemDetails.of(ErrorCode.TOO_MANY.refusal())));
        assertThat(RelayTestHost.awaitResult(qdel).toString()).contains("Too many requests at once");
    }

    @Test
    void aSubmissionOutlivesItsAgent() throws Exception {
        Process agent = startAgent();
        Process qsub = host.start("echo true | qsub");
        HttpServerRequest unanswered = host.nextRequest();
        kill(agent);
        HttpServerRequest again = host.nextRequest();
        assertThat(again.getHeader(Api.IDEMPOTENCY_HEADER))
                .hasSize(32)
                .isEqualTo(unanswered.getHeader(Api.IDEMPOTENCY_HEADER));
        assertThat(host.bodyOf(again)).contains("script_base64").isEqualTo(host.bodyOf(unanswered));
        again.response().end(STORED);
        assertThat(RelayTestHost.awaitResult(qsub)).isEqualTo(new CommandResult(0, "7.pbshost\n", ""));
    }

    @Test
    void aWaitGoesOnInTheNextAgentAndADeletionIsNotRepeated() throws Exception {
        Process agent = startAgent();
        Process qsub = host.start("qsub -W block=true -- true");
        host.nextRequest().response().end(STORED);
        assertThat(host.nextRequest().getParam("wait")).isNotNull();
        Process qdel = host.start("qdel 1");
        assertThat(host.nextRequest().path()).endsWith("/delete");
        kill(agent);
        assertThat(RelayTestHost.awaitResult(qdel).err())
                .isEqualTo("qdel: cannot connect to server (the agent ended before the command did)\n");
        startAgent();
        host.nextRequest().response().end("{\"job_state\": \"F\", \"Exit_status\": 5}");
        assertThat(RelayTestHost.awaitResult(qsub)).isEqualTo(new CommandResult(5, "7.pbshost\n", ""));
    }

    @Test
    void aWaitTellsOfUndeliveredFiles() throws Exception {
        startAgent();
        Process qsub = host.start("qsub -W block=true -- true");
        host.nextRequest().response().end(STORED);
        host.nextRequest().response().end("""
                {"job_state": "F", "Exit_status": 0, "Stageout_status": 0, "comment": "kept in /x"}""");
        assertThat(RelayTestHost.awaitResult(qsub))
                .isEqualTo(new CommandResult(0, "7.pbshost\n", "qsub: 7.pbshost has undelivered files: kept in /x\n"));
    }

    @Test
    void aStatusCommandGivesUpAFrozenAgent() throws Exception {
        try (ServerSocketChannel frozen = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            frozen.bind(UnixDomainSocketAddress.of(host.conf.home().agentSocket()));
            assertThat(host.run("qstat"))
                    .isEqualTo(new CommandResult(
                            162, "", "qstat: cannot connect to server (the agent does not answer)\n"));
        }
    }

    @Test
    void withNoAgentACommandNeedsAToken() throws Exception {
        Files.delete(host.conf.home().credentialFile());
        assertThat(host.run("qdel 1").err()).contains("PARTITA_TOKEN is not set", "cannot connect to server pbshost");
        Process qdel = host.start("PARTITA_TOKEN=mine PBS_CONF_FILE=pbs.conf qdel 1");
        HttpServerRequest request = host.nextRequest();
        assertThat(request.getHeader("Authorization")).isEqualTo("Bearer mine");
        request.response().end("{\"errors\": []}");
        assertThat(RelayTestHost.awaitResult(qdel)).isEqualTo(new CommandResult(0, "", ""));
    }

    @Test
    void pbsnodesSaysPbsProWithinItsVersion() throws Exception {
        assertThat(host.run("pbsnodes --version"))
                .isEqualTo(new CommandResult(0, Version.VERSION_LINE + ".PBSPro\n", ""));
    }

    @Test
    void theVersionNeedsNoCluster() throws Exception {
        assertThat(host.run("PBS_CONF_FILE=none qsub --version"))
                .isEqualTo(new CommandResult(0, Version.VERSION_LINE + "\n", ""));
    }
}
