package org.partita.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.api.PolicyReport;
import org.partita.server.StateMachineFixture;

class EffectivePolicyTest {
    @Test
    void theSchedulersValueGoesBeforeTheServersAndOnlyItsOwnQueuesAreShown() {
        StateMachineFixture server = new StateMachineFixture();
        server.qmgr(
                "set server default backfill_depth=3 job_sort_formula=ncpus",
                "create sched s partition=p backfill_depth=5",
                "set queue workq backfill_depth=9");
        server.createQueue("q", "partition=p", "backfill_depth=7");

        List<PolicyReport.Setting> settings =
                EffectivePolicy.of(server.view(), server.view().sched("s").orElseThrow());

        assertThat(settings)
                .filteredOn(setting -> !setting.source().equals(PolicyReport.DEFAULT))
                .containsExactly(
                        new PolicyReport.Setting("job_sort_formula", "ncpus", "server"),
                        new PolicyReport.Setting("backfill_depth", "5", "sched"),
                        new PolicyReport.Setting("backfill_depth", "7", "queue q"));
        assertThat(settings)
                .contains(
                        new PolicyReport.Setting("node_group_enable", "False", PolicyReport.DEFAULT),
                        new PolicyReport.Setting("unknown_shares", "10", PolicyReport.DEFAULT));
    }
}
