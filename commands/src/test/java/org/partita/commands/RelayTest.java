package org.partita.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.client.http.ApiRequest;
import org.partita.commands.agent.CommandAgent;
import org.partita.commands.command.CliCommand;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.ProbeCommand;
import org.partita.commands.fixture.RelayTestHost;
import org.partita.commands.invocation.CallerTerminal;
import org.partita.commands.relay.CommandDispatcher;
import org.partita.core.api.Api;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;

/** Tests the real relay against an agent in this JVM. */
class RelayTest {
    private final ProbeCommand probe = new ProbeCommand();

    @TempDir
    Path root;

    private RelayTestHost host;
    private volatile CommandAgent agent;

    @BeforeEach
    void startAgent() throws IOException {
        host = new RelayTestHost(root, "probe", "qsub", "qselect", "partita");
        List<CliCommand> commands = new ArrayList<>(CommandRegistry.all());
        commands.add(probe);
        agent = new CommandAgent(host.vertx, host.conf, RelayTestHost.HOST_KEY, new CommandDispatcher(commands));
        agent.listen(host.conf.home().agentSocket());
    }

    @AfterEach
    void stop() {
        agent.close();
        host.close();
    }

    @Test
    void carriesTheCallersArgumentsEnvironmentAndDirectory() throws Exception {
        probe.action = (context, in) ->
                context.out().print(in.arguments() + in.environment().get("A") + in.directory());
        assertThat(host.run("cd bin; A='x=\ny' probe '' 'a b'"))
                .isEqualTo(new CommandResult(0, "[, a b]x=\ny" + root.toRealPath() + "/bin", ""));
    }

    @ParameterizedTest
    @CsvSource({"Asia/Tokyo, Asia/Tokyo", ":/usr/share/zoneinfo/Europe/Paris, Europe/Paris", "UTC+3, -03:00"})
    void findsTheCallersZone(String tz, String zone) throws Exception {
        probe.action = (context, in) -> context.out().print(in.clock().getZone().getId());
        assertThat(host.run("TZ=" + tz + " probe").out()).isEqualTo(zone);
    }

    @Test
    void aRelayOfALaterProtocolIsToldSo() throws Exception {
        int later = FormatVersion.RELAY.current() + 1;
        byte[] start = (later + "\0whatever it may send").getBytes(UTF_8);
        try (SocketChannel relay =
                SocketChannel.open(UnixDomainSocketAddress.of(host.conf.home().agentSocket()))) {
            relay.write(ByteBuffer.wrap(Buffer.buffer("S")
                    .appendInt(0)
                    .appendInt(start.length)
                    .appendBytes(start)
                    .getBytes()));
            assertThat(new String(Channels.newInputStream(relay).readAllBytes(), UTF_8))
                    .contains("partita: this command is newer than the host's agent: it has relay protocol " + later)
                    .as("exit status 1")
                    .endsWith("x\0\0\0\0\0\0\0\4\0\0\0\1");
        }
    }

    @Test
    void movesLargeStreamsAndFilesUnchanged() throws Exception {
        byte[] bytes = new byte[3_000_000];
        new Random(1).nextBytes(bytes);
        Files.write(root.resolve("in"), bytes);
        probe.action = (context, in) -> {
            in.writeFile("copy", in.stdin().readAllBytes());
            in.stdout().write(in.readFile("copy", 4_000_000));
            in.readFile("missing", 1);
        };
        assertThat(host.run("cat in | probe | cmp - in"))
                .isEqualTo(new CommandResult(0, "", "probe: No such file or directory\n"));
    }

    @Test
    void aReaderThatLeavesStopsAnEndlessCommand() throws Exception {
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        probe.action = (context, in) -> {
            try {
                Stream.generate(() -> "y").forEach(context.out()::line);
            } finally {
                stopped.complete(true);
            }
        };
        assertThat(host.run("probe | head -n 1").out()).isEqualTo("y\n");
        await().until(stopped::isDone);
    }

    @Test
    void givesStdinAgainToACommandThatStartsOver() throws Exception {
        CommandAgent first = agent;
        Home next = new Home(Files.createDirectory(root.resolve("next")));
        probe.action = (context, in) -> {
            in.stdin().readAllBytes();
            probe.action = (again, resumed) -> resumed.stdin().transferTo(resumed.stdout());
            agent = new CommandAgent(
                    host.vertx, host.conf, RelayTestHost.HOST_KEY, new CommandDispatcher(List.of(probe)));
            agent.listen(next.agentSocket());
            Files.writeString(host.conf.file(), "PBS_HOME=" + next.root());
            first.close();
        };
        assertThat(host.run("echo typed | probe")).isEqualTo(new CommandResult(0, "typed\n", ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "export PBS_HOME=\"%s\" # it's \"here\"",
                "\uFEFF PBS_HOME = '%s'\r\n",
                "PBS_HOME=%s\t# here\n#PBS_HOME=/"
            })
    void findsTheHomeInAFileWrittenAsShell(String line) throws Exception {
        probe.action = (context, in) -> context.out().print("found");
        Files.writeString(host.conf.file(), line.formatted(root));
        assertThat(host.run("probe")).isEqualTo(new CommandResult(0, "found", ""));
    }

    @Test
    void aStatusCommandWaitsOnlyWhileTheServerShowsThatItLives() throws Exception {
        Process qselect = host.start("qselect");
        assertThat(host.nextRequest().path()).isEqualTo(Api.JOBS);
        // This is long enough for the relay to have timed out if the agent had not answered its pings.
        for (int probes = 0; probes < 4; probes++) {
            host.nextRequest().response().end();
        }
        assertThat(host.nextRequest().path()).isEqualTo(Api.HEALTH);
        assertThat(RelayTestHost.awaitResult(qselect).err())
                .startsWith("Connection timed out\nqselect: cannot connect to server pbshost");
    }

    @Test
    void aStatusCommandGivesUpAServerThatFreezesInAListing() throws Exception {
        Process qselect = host.start("qselect");
        host.nextRequest().response().setChunked(true).write("{\"jobs\":[");
        assertThat(host.nextRequest().path()).isEqualTo(Api.HEALTH);
        assertThat(RelayTestHost.awaitResult(qselect).err()).startsWith("Connection timed out\n");
    }

    @Test
    void reportsOutputThatWasLost() throws Exception {
        assertThat(host.run("qsub --version >/dev/full"))
                .isEqualTo(
                        new CommandResult(1, "", "qsub: cannot write to standard output: No space left on device\n"));
    }

    @Test
    void streamsAnAnswerAndNoticesOneThatIsCutShort() throws Exception {
        probe.action = (context, in) -> {
            try (InputStream body = context.server().stream(ApiRequest.get("/big"))) {
                context.out().line("" + body.readNBytes(5_000_000).length).flush();
                body.readAllBytes();
            }
        };
        Process process = host.start("probe");
        HttpServerRequest request = host.nextRequest();
        request.response().setChunked(true).write(Buffer.buffer(new byte[5_000_000]));
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("5000000");
        request.connection().close();
        assertThat(RelayTestHost.awaitResult(process).err()).contains("cannot connect to server pbshost");
    }

    @Test
    void vouchesForTheUserThatTheKernelNames() throws Exception {
        Process process = host.start("USER=mallory LOGNAME=mallory partita token create");
        HttpServerRequest request = host.nextRequest();
        assertThat(request.getHeader("Authorization")).isEqualTo("Bearer " + RelayTestHost.HOST_KEY);
        assertThat(request.getHeader(Api.USER_HEADER))
                .isEqualTo(Files.getOwner(root).getName());
        request.response().end("{\"token\": \"t\"}");
        assertThat(RelayTestHost.awaitResult(process)).isEqualTo(new CommandResult(0, "t\n", ""));
    }

    @Test
    void aSignalEndsAWaitAndItsRequest() throws Exception {
        Process qsub = host.start("exec qsub -W block=true -- true");
        host.nextRequest().response().end("{\"id\": \"7.pbshost\"}");
        CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
        host.nextRequest().connection().closeHandler(none -> abandoned.complete(true));
        qsub.toHandle().destroy();
        assertThat(RelayTestHost.awaitResult(qsub))
                .isEqualTo(
                        new CommandResult(3, "7.pbshost\n", "qsub: wait for job 7.pbshost interrupted by signal 15\n"));
        await().until(abandoned::isDone);
    }

    @Test
    void rawModeGivesEveryKeyAndIsUndoneAtExit() throws Exception {
        probe.action = (context, in) -> {
            CallerTerminal terminal = in.terminal();
            terminal.setRaw(true);
            context.out()
                    .print(terminal.isStdinTty() + " " + terminal.size().columns() + "x"
                            + terminal.size().rows() + "\r\n")
                    .flush();
            context.out().print("key " + in.stdin().read() + "\r\n");
        };
        Process process = host.start(
                "SHELL=/bin/sh script -qec 'stty cols 91 rows 17; was=$(stty -g); probe; [ $was = $(stty -g) ]' /dev/null");
        BufferedReader screen = process.inputReader(UTF_8);
        assertThat(screen.readLine()).isEqualTo("true 91x17");
        process.outputWriter(UTF_8).append('\3').flush();
        assertThat(screen.readLine()).isEqualTo("key 3");
        assertThat(RelayTestHost.awaitResult(process).status()).isZero();
    }
}
