package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.policy.PolicyAttributes;
import org.partita.sched.fixture.PlannerFixture;

/** It is ten o'clock on Monday 1 March 2027, and prime time lasts from eight until five on weekdays. */
class PlannerPrimeTimeTest {
    private final PlannerFixture cluster = new PlannerFixture(
                    node("a"), queue("p_day"), queue("np_night"), queue("ded"))
            .set(PolicyAttributes.HOLIDAYS, "weekday 0800 1700, saturday none all, sunday none all");

    @BeforeEach
    void setTheClock() {
        cluster.advance(at("10:00") - cluster.now());
    }

    @Test
    void queuesOpenWithTheirTime() {
        long day = cluster.submitTo("p_day", "");
        long night = cluster.submitTo("np_night", "");
        assertThat(cluster.runPass()).containsExactly(day);
        assertThat(cluster.outcome(night)).isEqualTo("Not Running: Job will run in nonprimetime only");
        assertThat(cluster.plan().stableUntil()).isEqualTo(at("17:00"));
        assertThat(cluster.forecast(cluster.job(night)).start().at()).isEqualTo(at("17:00"));
        cluster.advance(7 * 3600);
        assertThat(cluster.runPass()).containsExactly(night);
    }

    @Test
    void aSettingCanDifferOutsidePrimeTime() {
        cluster.set(PolicyAttributes.JOB_SORT_KEY, "ncpus LOW prime, ncpus HIGH non_prime");
        Stream.of("ncpus=1", "ncpus=2").forEach(cluster::submit);
        assertThat(cluster.plan().starts().get(0).job()).isEqualTo(1);
        cluster.advance(7 * 3600);
        assertThat(cluster.plan().starts().get(0).job()).isEqualTo(2);
    }

    @Test
    void backfillPrimeKeepsJobsFromCrossingBeyondTheSpill() {
        cluster.set(PolicyAttributes.BACKFILL_PRIME, "true").set(PolicyAttributes.PRIME_SPILL, "1:00:00 non_prime");
        assertThat(cluster.submitAndGetOutcome("walltime=8:00:00")).isEqualTo("a");
        assertThat(cluster.submitAndGetOutcome("walltime=8:00:01"))
                .isEqualTo("Not Running: Job will cross into non-primetime");
        assertThat(cluster.topJob().startsAt()).isEqualTo(at("17:00"));
        assertThat(cluster.set(PolicyAttributes.PRIME_EXEMPT, "true").runPass()).hasSize(1);
    }

    @Test
    void dedicatedTimeIsKeptClearAndThenServesOnlyItsQueues() {
        cluster.set(PolicyAttributes.DEDICATED_TIME, "03/01/2027 12:00 03/01/2027 13:00, 3/1/27 13:00 3/1/27 14:00");
        long dedicated = cluster.submitTo("ded", "walltime=2:00:00");
        assertThat(cluster.submitAndGetOutcome("walltime=2:00:01"))
                .isEqualTo("Not Running: Job would cross dedicated time boundary");
        assertThat(cluster.topJob().startsAt()).isEqualTo(at("14:00"));
        assertThat(cluster.outcome(dedicated)).isEqualTo("Not Running: Dedicated time conflict");
        cluster.submit("min_walltime=60");
        assertThat(cluster.plan().starts().get(0).walltime()).isEqualTo(7200);
        cluster.advance(7200);
        assertThat(cluster.runPass()).containsExactly(dedicated);
    }

    private static long at(String time) {
        return LocalDateTime.parse("2027-03-01T" + time).toEpochSecond(ZoneOffset.UTC);
    }
}
