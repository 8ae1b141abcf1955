package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URLEncoder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.Api;
import org.partita.server.os.OsAccount;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/** Tests user and group names of the kinds that directory services give, when a host vouches for them. */
@ExtendWith(SharedFixtures.class)
class DirectoryServiceUsersTest {
    private static final String HELD = "{'script': 'true', 'attributes': {'Hold_Types': 'u'}}";

    @BeforeAll
    static void needsRoot() {
        assumeTrue(OsAccount.current().isRoot(), "only root's cluster takes other users' jobs");
    }

    private static RestTestClient as(RealCluster cluster, String user) {
        return RestTestClient.vouchingFor(cluster, URLEncoder.encode(user, UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann@corp.example.org", "CORP\\ann", "ann lee"})
    void theirJobsAreTheirsAlone(String name, RealCluster cluster) {
        String job = as(cluster, name).submit(HELD);
        RestTestClient ann = as(cluster, "ann");
        String other = ann.submit(HELD);

        assertThat(cluster.sh("qselect -u '" + name + "'")).isEqualTo(job);
        assertThat(cluster.sh("qstat -w -u '" + name + "@login'")).contains(job).doesNotContain(other);
        assertThat(cluster.sh("qselect -u ann")).isEqualTo(other);
        assertThat(ann.send("POST", Api.JOBS + "/delete", "{'ids': ['" + job + "']}")
                        .json()
                        .get("errors"))
                .hasSize(1);
        cluster.deleteAllJobs();
    }

    @Test
    void aCommaOrABlankAtTheEdgeMakesNoOtherName(RealCluster cluster) {
        cluster.qmgr("create queue staff queue_type=e, enabled=true, acl_group_enable=true, acl_groups=staff");
        String body = HELD.replace("'Hold_Types'", "'queue': 'staff', 'Hold_Types'");
        try {
            assertThat(as(cluster, "ann")
                            .withHeader(Api.GROUPS_HEADER, "ex%2Cstaff,")
                            .send("POST", Api.JOBS, body)
                            .status())
                    .isEqualTo(403);
            as(cluster, "ann").withHeader(Api.GROUPS_HEADER, "ex%2Cstaff").submit(body);
            assertThat(as(cluster, "ann ").get(Api.JOBS).status()).isEqualTo(401);
            assertThat(as(cluster, "bob,ann").get(Api.JOBS).status()).isEqualTo(401);
        } finally {
            cluster.deleteAllJobs();
            cluster.qmgr("delete queue staff");
        }
    }
}
