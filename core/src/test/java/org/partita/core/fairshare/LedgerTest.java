package org.partita.core.fairshare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Sched;
import org.partita.core.fixture.Build;
import org.partita.core.job.Job;
import org.partita.core.job.Outcome;
import org.partita.core.job.Usage;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/** Usage halves every 100 seconds. */
class LedgerTest {
    private final Sched sched =
            Build.sched(Sched.DEFAULT).set(PolicyAttributes.DECAY_TIME, "100").build();
    private final ClusterState state = Build.cluster(sched, Build.node("a").build());
    private final Job job = Build.start(state, Build.job(state, 1, "workq", "ncpus=2"), 1050, "a");

    @Test
    void aRunCountsAsItGoesAndItsEndAddsNothingMore() {
        assertThat(usageAt(1099)).isEqualTo(1 + 2 * 49);
        double beforeTheEnd = usageAt(1220);
        assertThat(beforeTheEnd).isEqualTo(1 + 100 / 4.0 + 200 / 2.0 + 40);
        end(1220, 1220);
        assertThat(usageAt(1220)).isEqualTo(beforeTheEnd);
    }

    @Test
    void anEndThatIsReportedLateHasDecayedMeanwhile() {
        end(1090, 1250);
        assertThat(usageAt(1250)).isEqualTo(1 + 80 / 4.0);
    }

    @Test
    void usageNeverDecaysBelowOne() {
        end(1090, 1090);
        assertThat(usageAt(1_000_000_000)).isEqualTo(1);
    }

    @Test
    void afterUsageIsSetARunningJobAddsOnlyWhatIsYetToCome() {
        Ledger.of(state, sched, 1090).setTo(Map.of("alice", 10.0)).forEach(state::apply);
        end(1110, 1110);
        assertThat(usageAt(1110)).isCloseTo((10 + 20) / 2.0 + 20, within(1e-9));
    }

    @Test
    void aNewFormulaAppliesFromNowOn() {
        Sched changed = sched.with(sched.settings().with(PolicyAttributes.FAIRSHARE_USAGE, "10*walltime"));
        Ledger.carryOver(state, sched, changed, 1060).forEach(state::apply);
        assertThat(Ledger.of(state, changed, 1070).usage()).containsEntry("alice", 1.0 + 20 + 100);
    }

    private void end(long at, long reportedAt) {
        RunEnd.changes(state, job, new Outcome(at, 0, Usage.NONE, null), true, reportedAt)
                .forEach(state::apply);
        state.apply(new Change.RemoveJob(job.id()));
    }

    private double usageAt(long time) {
        return Ledger.of(state, sched, time).usage().get("alice");
    }
}
