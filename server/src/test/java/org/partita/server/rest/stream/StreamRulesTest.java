package org.partita.server.rest.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.stream.Source;
import org.partita.core.stream.Window;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;

class StreamRulesTest {
    private static final Source OUTPUT = new Source.OutputFile(false, false);

    private final TestServer server = new TestServer();

    @Test
    void onlyTheOwnerStartsTasksAndOnlyOnTheJobsHosts() {
        server.nodes("a", "b.example", "c");
        Job job = server.job(server.running("select=2:ncpus=1", "", "a", "b.example"));
        assertThat(StreamRules.momFor(job, task("A.example"), TestServer.ALICE, Role.USER))
                .isEqualTo("a");
        assertThat(StreamRules.momFor(job, task("b.example"), TestServer.ALICE, Role.USER))
                .isEqualTo("b.example");
        assertThat(StreamRules.momFor(job, OUTPUT, TestServer.ROOT, Role.MANAGER))
                .isEqualTo("a");
        assertRefused(job, task("c"), TestServer.ALICE, Role.USER, ErrorCode.UNKNOWN_NODE);
        assertRefused(job, task("a"), TestServer.ROOT, Role.MANAGER, ErrorCode.UNAUTHORIZED);
        assertRefused(job, OUTPUT, TestServer.BOB, Role.OPERATOR, ErrorCode.UNAUTHORIZED);
        assertRefused(
                job, new Source.Console(new Window(1, 1)), TestServer.ALICE, Role.USER, ErrorCode.INVALID_REQUEST);
    }

    @Test
    void onlyAFollowerWaitsForTheStart() {
        Job job = server.job(server.submit(""));
        assertRefused(job, OUTPUT, TestServer.ALICE, Role.USER, ErrorCode.BAD_STATE);
        assertRefused(job, new Source.OutputFile(false, true), TestServer.ALICE, Role.USER, ErrorCode.UNAVAILABLE);
    }

    @Test
    void anInteractiveJobIsNeverRerunAndNoArray() {
        assertThat(server.job(server.submit(TestServer.ALICE, "", "interactive=true,Rerunable=y"))
                        .spec()
                        .rerunnable())
                .isFalse();
        assertThatThrownBy(() -> server.submit(
                        TestServer.ALICE, "", "interactive=true," + JobAttributes.ARRAY_INDICES.name() + "=1-2"))
                .hasMessageContaining("an array cannot be interactive");
    }

    private static Source task(String host) {
        return new Source.Task(host, List.of("true"), false, Map.of(), null);
    }

    private static void assertRefused(Job job, Source source, Caller caller, Role role, ErrorCode code) {
        assertThatThrownBy(() -> StreamRules.momFor(job, source, caller, role))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }
}
