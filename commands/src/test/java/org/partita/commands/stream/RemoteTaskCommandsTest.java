package org.partita.commands.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.client.http.ApiResponse;
import org.partita.commands.command.CliCommand;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.RunId;
import org.partita.core.json.Json;
import org.partita.core.stream.OpenStreamRequest;
import org.partita.core.stream.StreamAddress;
import org.partita.core.stream.StreamOperation;
import org.partita.core.stream.StreamOperationRequest;
import org.partita.core.stream.StreamResult;
import org.partita.core.stream.StreamSource;

class RemoteTaskCommandsTest {
    private static final String OPEN = "POST /api/v1/jobs/7.pbshost/streams";
    private static final String MOVE = "POST /api/v1/streams";

    private final FakeApiServer server = new FakeApiServer();
    private final FakeInvocation shell = new FakeInvocation()
            .withVariable("PBS_JOBID", "7.pbshost")
            .withVariable("PBS_NODEFILE", "nodes")
            .withFile("nodes", "\uFEFFa\r\na \r\n\r\nb");
    private final Map<String, StreamSource.Task> tasks = new LinkedHashMap<>();
    private final List<String> events = new ArrayList<>();
    private boolean leavesProcesses;

    @ParameterizedTest
    @CsvSource({"-- x, a a b", "-c 5 x, a a b a a", "-n 2 x -c 9, b", "-n4 -- x, a"})
    void pbsdshGoesRoundTheNodeFile(String line, String hosts) {
        assertThat(run(new Pbsdsh(), line).out().strip()).isEqualTo(hosts);
    }

    @Test
    void pbsdshTakesTurnsAndExitsWithTheHighestStatus() {
        var result = run(new Pbsdsh(), "-s x");
        assertThat(events).containsExactly("open a", "exit a", "open a", "exit a", "open b", "exit b");
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).isEqualTo("pbsdsh: task 2 on b exit status 3\n");
    }

    @Test
    void aCommandThatIsRunAgainRepeatsNoTask() {
        run(new Pbsdsh(), "x");
        events.clear();
        assertThat(shell.resumeFromCheckpoint().run(new Pbsdsh(), server, "x").status())
                .isEqualTo(3);
        assertThat(events).isEmpty();
    }

    @Test
    void anOutageIsWaitedOut() {
        server.unreachable(OPEN)
                .refuse(OPEN, ErrorCode.UNAVAILABLE.refusal())
                .unreachable(MOVE)
                .unreachable(MOVE);
        assertThat(run(new PbsTmrsh(), "a x").out()).isEqualTo("a ");
    }

    @Test
    void theCallerGoesOnWhileProcessesThatATaskLeftStillWrite() {
        leavesProcesses = true;
        run(new PbsTmrsh(), "b x");
        assertThat(shell.detachedWith).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b ls -l x",
                "-x -o A=b -p22 -l alice b -qn ls -l x",
                "-qo A=b alice@b -- ls -l x",
                "-- b ls -l x"
            })
    void tmrshReadsACommandLineAsSshDoes(String line) {
        assertThat(run(new PbsTmrsh(), line).status()).isEqualTo(3);
        assertThat(tasks.values())
                .containsExactly(new StreamSource.Task("b", List.of("ls", "-l", "x"), true, shell.environment, null));
    }

    @ParameterizedTest
    @CsvSource({"bob@b x, bad username", "-L 1:a:1 b x, tunnels", "-Z b x, invalid option"})
    void tmrshRefuses(String line, String cause) {
        assertThat(run(new PbsTmrsh(), line).err()).contains(cause);
        assertThat(tasks).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "-c 0 x, illegal -c",
        "-n -1 x, illegal -n",
        "-c 1 -n 1 x, not both",
        "-c 8193 x, at most 8192",
        "-v, Usage"
    })
    void pbsdshRefuses(String line, String cause) {
        assertThat(run(new Pbsdsh(), line).err()).contains(cause);
        assertThat(tasks).isEmpty();
    }

    @Test
    void thereAreNoTasksOutsideAJob() {
        var result = new FakeInvocation().run(new PbsTmrsh(), server, "a", "x");
        assertThat(result.status()).isEqualTo(255);
        assertThat(result.err()).contains("PBS_JOBID is not set");
    }

    /** Each task prints its host, and the task on host b fails. */
    private org.partita.commands.fixture.CommandResult run(CliCommand command, String line) {
        server.on(OPEN, request -> open((OpenStreamRequest) requireNonNull(request.body())));
        server.on(
                MOVE,
                request ->
                        FakeApiServer.ok(Json.text(answer((StreamOperationRequest) requireNonNull(request.body())))));
        return shell.run(command, server, line.split(" "));
    }

    private ApiResponse open(OpenStreamRequest openStreamRequest) {
        StreamSource.Task task = (StreamSource.Task) openStreamRequest.source();
        tasks.put(openStreamRequest.key(), task);
        events.add("open " + task.host());
        return FakeApiServer.ok(Json.text(new StreamAddress(task.host(), new RunId(7, 1), openStreamRequest.key())));
    }

    private StreamResult answer(StreamOperationRequest streamOperationRequest) {
        String host = streamOperationRequest.address().node();
        if (!(streamOperationRequest.move() instanceof StreamOperation.Read read)) {
            return new StreamResult.Done();
        }
        if (read.after() == 0) {
            return new StreamResult.Data(1, false, (host + " ").getBytes(UTF_8));
        }
        events.add("exit " + host);
        return new StreamResult.Exited(
                read.after() + 1, host.equals("b") ? 3 : 0, leavesProcesses && read.after() == 1);
    }
}
