package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.node.command.MarkNodesDown;

class StopJobsForShutdownTest {

    private final StateMachineFixture server = new StateMachineFixture();

    @Test
    void rerunnableJobsAreRequeuedAndTheOthersAwaitedOrDeleted() {
        server.addNodes("a");
        long rerunnable = server.submitAndStart("", "", "a");
        long other = server.submitAndStart("", "Rerunable=false", "a");
        assertThat(server.run(new StopJobsForShutdown(ROOT, true))).isTrue();
        server.endRun(rerunnable, FromMom.EndCause.STOPPED, 271);
        assertThat(Stream.of(rerunnable, other).map(server::state)).containsExactly('Q', 'R');
        assertThat(server.run(new StopJobsForShutdown(ROOT, false))).isTrue();
        server.endRun(other, FromMom.EndCause.STOPPED, 271);
        assertThat(server.job(other).comment()).contains("shut down");
        assertThat(server.run(new StopJobsForShutdown(ROOT, false))).isFalse();
    }

    @Test
    void nobodyWaitsForANodeThatIsDown() {
        server.addNodes("a");
        server.submitAndStart("", "", "a");
        server.run(new MarkNodesDown(List.of("a")));
        assertThat(server.run(new StopJobsForShutdown(ROOT, false))).isFalse();
    }
}
