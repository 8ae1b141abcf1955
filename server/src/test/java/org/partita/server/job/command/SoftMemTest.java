package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.job.Run;
import org.partita.core.resource.BuiltInResources;
import org.partita.server.StateMachineFixture;

class SoftMemTest {
    private final StateMachineFixture server = new StateMachineFixture();

    SoftMemTest() {
        server.addNodes("a");
        server.qmgr("set node a resources_available.mem=4gb");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    comment=none                   | soft_mem=1gb                      | 1
    comment=none                   | soft_mem=1gb,mem=4gb              | 4
    soft_mem_enable=true           | soft_mem=1gb,mem=4gb              | 1
    comment=none                   | select=2:soft_mem=1gb+1:mem=1gb   | 3
    soft_mem_enable=true           | nodes=1,soft_mem=2gb,mem=4gb      | 2
    default_chunk.soft_mem=1gb     | select=2:ncpus=1                  | 2
    default_chunk.soft_mem=1gb     | select=1:mem=3gb                  | 3
    resources_default.soft_mem=1gb | ncpus=1                           | 1
    resources_default.soft_mem=1gb | mem=3gb                           | 3
    resources_max.soft_mem=2gb     | ncpus=1                           | 0
    """)
    void aNodeBooksItInPlaceOfMem(String setting, String asked, long gigabytes) {
        server.qmgr("set queue workq " + setting);
        long job = server.submit(asked);
        int chunks = server.job(job).request().select().chunkCount();
        assertThat(server.propose(job, Collections.nCopies(chunks, "a").toArray(String[]::new)))
                .isEmpty();
        assertThat(server.view().nodeLoad("a").assigned().amount(BuiltInResources.MEM))
                .isEqualTo(gigabytes << 30);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    comment=none                | soft_mem=2gb,mem=1gb                    | at most the chunk's mem, which is 1gb
    comment=none                | select=1:soft_mem=2gb:mem=1gb+1:mem=9gb | at most the chunk's mem, which is 1gb
    default_chunk.mem=1gb       | soft_mem=2gb                            | at most the chunk's mem, which is 1gb
    resources_min.soft_mem=1gb  | soft_mem=1mb,mem=4gb                    | takes at least 1gb
    resources_max.mem=2gb       | select=1:soft_mem=3gb                   | takes at most 2gb
    """)
    void itKeepsWithinMemAndTheSitesBounds(String setting, String asked, String cause) {
        server.qmgr("set queue workq " + setting);
        assertThat(refusal(() -> server.submit(asked)).hint()).contains(cause);
    }

    @Test
    void aNodeOffersNoneOfItsOwn() {
        assertThat(refusal(() -> server.qmgr("set node a resources_available.soft_mem=8gb"))
                        .hint())
                .contains("offers mem");
    }

    @Test
    void aSuspendedJobThatKeepsMemoryKeepsItsBooking() {
        server.qmgr("set server default restrict_res_to_release_on_suspend=ncpus");
        Run run = server.job(server.submitAndStart("soft_mem=3gb", "", "a"))
                .activeRun()
                .orElseThrow();
        assertThat(server.view().server().keptOnSuspend(run)).contains(BuiltInResources.MEM);
        server.qmgr("set server default restrict_res_to_release_on_suspend=ncpus,mem");
        assertThat(server.view().server().keptOnSuspend(run))
                .doesNotContain(BuiltInResources.MEM, BuiltInResources.SOFT_MEM);
    }
}
