package org.partita.server.job.stream;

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
import org.partita.core.stream.StreamSource;
import org.partita.core.stream.TerminalSize;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.AuthenticatedCaller;

class JobStreamAccessTest {
    private static final StreamSource OUTPUT = new StreamSource.OutputFile(false, false);

    private final StateMachineFixture server = new StateMachineFixture();

    @Test
    void onlyTheOwnerStartsTasksAndOnlyOnTheJobsHosts() {
        server.addNodes("a", "b.example", "c");
        Job job = server.job(server.submitAndStart("select=2:ncpus=1", "", "a", "b.example"));
        assertThat(JobStreamAccess.momFor(job, task("A.example"), StateMachineFixture.ALICE, Role.USER))
                .isEqualTo("a");
        assertThat(JobStreamAccess.momFor(job, task("b.example"), StateMachineFixture.ALICE, Role.USER))
                .isEqualTo("b.example");
        assertThat(JobStreamAccess.momFor(job, OUTPUT, StateMachineFixture.ROOT, Role.MANAGER))
                .isEqualTo("a");
        assertRefused(job, task("c"), StateMachineFixture.ALICE, Role.USER, ErrorCode.UNKNOWN_NODE);
        assertRefused(job, task("a"), StateMachineFixture.ROOT, Role.MANAGER, ErrorCode.UNAUTHORIZED);
        assertRefused(job, OUTPUT, StateMachineFixture.BOB, Role.OPERATOR, ErrorCode.UNAUTHORIZED);
        assertRefused(
                job,
                new StreamSource.Console(new TerminalSize(1, 1)),
                StateMachineFixture.ALICE,
                Role.USER,
                ErrorCode.INVALID_REQUEST);
    }

    @Test
    void onlyAFollowerWaitsForTheStart() {
        Job job = server.job(server.submit(""));
        assertRefused(job, OUTPUT, StateMachineFixture.ALICE, Role.USER, ErrorCode.BAD_STATE);
        assertRefused(
                job,
                new StreamSource.OutputFile(false, true),
                StateMachineFixture.ALICE,
                Role.USER,
                ErrorCode.UNAVAILABLE);
    }

    @Test
    void anInteractiveJobIsNeverRerunAndNoArray() {
        assertThat(server.job(server.submit(StateMachineFixture.ALICE, "", "interactive=true,Rerunable=y"))
                        .spec()
                        .rerunnable())
                .isFalse();
        assertThatThrownBy(() -> server.submit(
                        StateMachineFixture.ALICE,
                        "",
                        "interactive=true," + JobAttributes.ARRAY_INDICES.name() + "=1-2"))
                .hasMessageContaining("an array cannot be interactive");
    }

    private static StreamSource task(String host) {
        return new StreamSource.Task(host, List.of("true"), false, Map.of(), null);
    }

    private static void assertRefused(
            Job job, StreamSource source, AuthenticatedCaller caller, Role role, ErrorCode code) {
        assertThatThrownBy(() -> JobStreamAccess.momFor(job, source, caller, role))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }
}
