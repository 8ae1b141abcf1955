package org.partita.server.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.api.ShareReport;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.explain.Forecast;
import org.partita.core.fairshare.Share;
import org.partita.core.fairshare.Standings;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.policy.Entity;
import org.partita.core.policy.ShareTree;
import org.partita.core.privacy.JobVisibility;
import org.partita.server.TestServer;
import org.partita.server.machine.node.OfflineFailingNode;

class JobVisibilityTest {
    private final TestServer server = new TestServer();

    JobVisibilityTest() {
        server.nodes("a");
        server.qmgr("set server default query_other_jobs=false");
    }

    @Test
    void aNodeAndAnAlertDoNotTellWhoseJobsFailed() {
        server.run(new OfflineFailingNode("a", "cannot enter /home/alice"));
        Node node = server.view().node("a").orElseThrow();
        Settings all = NodeStatus.of(server.view(), node);
        Alert alert = new Alert(AlertKind.SET_ASIDE, Alert.Severity.CRITICAL, 0, "Set aside: job 7", "", 1, List.of());

        assertThat(bob().shown(node, all).toString())
                .contains("failed to start")
                .doesNotContain("alice");
        assertThat(bob().shown(alert).summary()).doesNotContain("job 7");
        JobVisibility operator = new JobVisibility(server.view(), TestServer.BOB.asOwner(), Role.OPERATOR);
        assertThat(operator.shown(node, all).toString()).contains("/home/alice");
        assertThat(operator.shown(alert)).isEqualTo(alert);
    }

    @Test
    void aForecastOrACommentNamesOnlyOnesOwnJobs() {
        long others = server.submit(TestServer.ALICE, "", "");
        long own = server.submit(TestServer.BOB, "", "");
        List<Long> both = List.of(others, own);

        Forecast shown = bob().shown(new Forecast(
                new Reason.DelaysTopJob(others),
                1,
                1,
                false,
                List.of(),
                List.of(),
                both,
                null,
                new Forecast.Estimate(null, false, both, null),
                List.of()));

        assertThat(shown.reason()).isEqualTo(Obstacle.RESERVED.reason());
        assertThat(List.of(shown.topJobs(), shown.start().jobsWithoutWalltime()))
                .containsOnly(List.of(own));
        assertThat(bob().nameOf(server.job(others))).isEqualTo("another user's job");
        assertThat(bob().nameOf(server.job(own))).isEqualTo("job " + own + ".srv");
    }

    @Test
    void aTreeShowsOnesOwnBranchAlone() {
        Standings standings = new Standings(ShareTree.EMPTY, 10, Map.of("alice", 5.0, "bob", 7.0));
        Predicate<Share> shown = bob().sharesOf(standings, Entity.USER);

        assertThat(ShareReport.of(server.view().defaultSched(), standings, shown)
                        .tree())
                .map(ShareReport.Standing::name)
                .containsExactly("TREEROOT", "unknown", "bob");
    }

    private JobVisibility bob() {
        return Audience.visibility(server.writer, TestServer.BOB);
    }
}
