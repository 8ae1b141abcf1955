package org.partita.tests;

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
import org.partita.server.process.Account;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Rest;
import org.partita.tests.fixture.Shared;

/** A host vouches for users and groups with the names that directory services give. */
@ExtendWith(Shared.class)
class DirectoryUsersTest {
    private static final String HELD = "{'script': 'true', 'attributes': {'Hold_Types': 'u'}}";

    @BeforeAll
    static void needsRoot() {
        assumeTrue(Account.current().isRoot(), "only root's cluster takes other users' jobs");
    }

    private static Rest as(Cluster cluster, String user) {
        return Rest.vouchingFor(cluster, URLEncoder.encode(user, UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann@corp.example.org", "CORP\\ann", "ann lee"})
    void theirJobsAreTheirsAlone(String name, Cluster cluster) {
        String job = as(cluster, name).submit(HELD);
        Rest ann = as(cluster, "ann");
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
    void aCommaOrABlankAtTheEdgeMakesNoOtherName(Cluster cluster) {
        cluster.qmgr("create queue staff queue_type=e, enabled=true, acl_group_enable=true, acl_groups=staff");
        String body = HELD.replace("'Hold_Types'", "'queue': 'staff', 'Hold_Types'");
        try {
            assertThat(as(cluster, "ann")
                            .with(Api.GROUPS_HEADER, "ex%2Cstaff,")
                            .send("POST", Api.JOBS, body)
                            .status())
                    .isEqualTo(403);
            as(cluster, "ann").with(Api.GROUPS_HEADER, "ex%2Cstaff").submit(body);
            assertThat(as(cluster, "ann ").get(Api.JOBS).status()).isEqualTo(401);
            assertThat(as(cluster, "bob,ann").get(Api.JOBS).status()).isEqualTo(401);
        } finally {
            cluster.deleteAllJobs();
            cluster.qmgr("delete queue staff");
        }
    }
}
