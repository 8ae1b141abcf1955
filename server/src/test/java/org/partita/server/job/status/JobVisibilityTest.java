package org.partita.server.job.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.api.FairshareTreeReport;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.explain.JobForecast;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.policy.FairshareEntity;
import org.partita.core.policy.FairshareTreeSpec;
import org.partita.core.privacy.JobVisibility;
import org.partita.server.StateMachineFixture;
import org.partita.server.http.JobViewer;
import org.partita.server.node.NodeStatusAttributes;
import org.partita.server.node.command.OfflineFailingNode;

class JobVisibilityTest {
    private final StateMachineFixture server = new StateMachineFixture();

    JobVisibilityTest() {
        server.addNodes("a");
        server.qmgr("set server default query_other_jobs=false");
    }

    @Test
    void aNodeAndAnAlertDoNotTellWhoseJobsFailed() {
        server.run(new OfflineFailingNode("a", "cannot enter /home/alice"));
        Node node = server.view().node("a").orElseThrow();
        Settings all = NodeStatusAttributes.of(server.view(), node);
        Alert alert = new Alert(AlertKind.SET_ASIDE, Alert.Severity.CRITICAL, 0, "Set aside: job 7", "", 1, List.of());

        assertThat(bob().redact(node, all).toString())
                .contains("failed to start")
                .doesNotContain("alice");
        assertThat(bob().redact(alert).summary()).doesNotContain("job 7");
        JobVisibility operator = new JobVisibility(server.view(), StateMachineFixture.BOB.asOwner(), Role.OPERATOR);
        assertThat(operator.redact(node, all).toString()).contains("/home/alice");
        assertThat(operator.redact(alert)).isEqualTo(alert);
    }

    @Test
    void aForecastOrACommentNamesOnlyOnesOwnJobs() {
        long others = server.submit(StateMachineFixture.ALICE, "", "");
        long own = server.submit(StateMachineFixture.BOB, "", "");
        List<Long> both = List.of(others, own);

        JobForecast shown = bob().redact(new JobForecast(
                new Reason.DelaysTopJob(others),
                1,
                1,
                false,
                List.of(),
                List.of(),
                both,
                null,
                new JobForecast.StartEstimate(null, false, both, null),
                List.of()));

        assertThat(shown.reason()).isEqualTo(ReasonCode.RESERVED.reason());
        assertThat(List.of(shown.topJobs(), shown.start().jobsWithoutWalltime()))
                .containsOnly(List.of(own));
        assertThat(bob().nameOf(server.job(others))).isEqualTo("another user's job");
        assertThat(bob().nameOf(server.job(own))).isEqualTo("job " + own + ".srv");
    }

    @Test
    void aTreeShowsOnesOwnBranchAlone() {
        FairshareTree fairshareTree = new FairshareTree(FairshareTreeSpec.EMPTY, 10, Map.of("alice", 5.0, "bob", 7.0));
        Predicate<FairshareNode> shown = bob().visibleFairshareNodes(fairshareTree, FairshareEntity.USER);

        assertThat(FairshareTreeReport.of(server.view().defaultSched(), fairshareTree, shown)
                        .tree())
                .map(FairshareTreeReport.Entry::name)
                .containsExactly("TREEROOT", "unknown", "bob");
    }

    private JobVisibility bob() {
        return JobViewer.visibility(server.writer, StateMachineFixture.BOB);
    }
}
