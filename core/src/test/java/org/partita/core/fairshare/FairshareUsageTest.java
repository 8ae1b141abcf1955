package org.partita.core.fairshare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Sched;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.ResourceUsage;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;

/** Usage halves every 100 seconds. */
class FairshareUsageTest {
    private final Sched sched = ModelFixtures.sched(Sched.DEFAULT)
            .set(PolicyAttributes.DECAY_TIME, "100")
            .build();
    private final MutableClusterState state =
            ModelFixtures.cluster(sched, ModelFixtures.node("a").build());
    private final Job job = ModelFixtures.start(state, ModelFixtures.job(state, 1, "workq", "ncpus=2"), 1050, "a");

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
        FairshareUsage.of(state, sched, 1090).setUsage(Map.of("alice", 10.0)).forEach(state::apply);
        end(1110, 1110);
        assertThat(usageAt(1110)).isCloseTo((10 + 20) / 2.0 + 20, within(1e-9));
    }

    @Test
    void aNewFormulaAppliesFromNowOn() {
        Sched changed = sched.with(sched.settings().with(PolicyAttributes.FAIRSHARE_USAGE, "10*walltime"));
        FairshareUsage.carryOver(state, sched, changed, 1060).forEach(state::apply);
        assertThat(FairshareUsage.of(state, changed, 1070).usage()).containsEntry("alice", 1.0 + 20 + 100);
    }

    private void end(long at, long reportedAt) {
        RunEndCharges.changes(state, job, new JobOutcome(at, 0, ResourceUsage.NONE, null), true, reportedAt)
                .forEach(state::apply);
        state.apply(new Change.RemoveJob(job.id()));
    }

    private double usageAt(long time) {
        return FairshareUsage.of(state, sched, time).usage().get("alice");
    }
}
