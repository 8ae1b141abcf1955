package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.Api;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class JobContainmentTest {
    @Test
    void aJobThatIsKilledAtALimitSaysSo(RealCluster cluster) {
        String job = cluster.sh(
                "echo 'dd if=/dev/zero bs=64M count=1 | sleep 600' | qsub -S /bin/sh -l mem=16mb -W umask=022 -j oe -o hog.out");
        cluster.awaitStates("F", job);
        assertThat(cluster.attribute(job, "comment")).endsWith("exceeded resource mem");
        assertThat(cluster.attribute(job, "Exit_status")).isEqualTo("-27");
        assertThat(cluster.sh("stat -c %a hog.out")).isEqualTo("644");
    }

    @Test
    void theLastOfThousandsOfGroupsCounts(RealCluster cluster) {
        List<String> groups = IntStream.range(0, 2000)
                .mapToObj(i -> "research-project-with-a-name-from-a-directory-" + i)
                .toList();
        cluster.qmgr("create queue lab queue_type=e,enabled=true,acl_group_enable=true,acl_groups=" + groups.get(1999));
        String job = RestTestClient.vouchingFor(cluster, System.getProperty("user.name"))
                .withHeader(Api.GROUPS_HEADER, String.join(",", groups))
                .submit("{'script': 'true', 'attributes': {'queue': 'lab'}}");
        assertThat(cluster.attribute(job, "egroup")).isEqualTo(groups.get(0));
        cluster.sh("qdel " + job + " && qmgr -c 'delete queue lab'");
    }
}
