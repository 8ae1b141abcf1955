package org.partita.server.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.job.Job;
import org.partita.core.state.Actor;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.record.UsageInterval;
import org.partita.server.job.command.OperatorSuspension;

class TransactionTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @Test
    void onlyTheLastEventlessUpdateOfAJobIsCommitted() {
        Job job = server.job(server.submit(""));
        assertThat(advance(job.withRank(7), job.withRank(8))).hasSize(1);
        assertThat(server.job(job.id()).rank()).isEqualTo(8);
    }

    @Test
    void anEventlessUpdateKeepsItsUsageIntervalsWhenAnotherFollows() {
        server.addNodes("n");
        long id = server.submitAndStart("", "", "n");
        assertThat(server.control(ROOT, OperatorSuspension.SUSPEND, id)).isEmpty();
        server.advance(10);
        Job resumed =
                server.job(id).withRun(server.job(id).activeRun().orElseThrow().resumed(server.now()));
        assertThat(advance(resumed, resumed.withRank(7)))
                .flatMap(entry -> entry.records(UsageInterval.class))
                .hasSize(1);
    }

    private List<ChangeEntry> advance(Job... updates) {
        return server.run(transaction -> {
            List.of(updates).forEach(job -> transaction.put(job, ChangeAction.ADVANCED, Actor.SERVER));
            return transaction.entries();
        });
    }
}
