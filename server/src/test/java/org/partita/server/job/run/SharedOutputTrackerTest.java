package org.partita.server.job.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.job.JobIds;
import org.partita.core.wire.OutputGroup;
import org.partita.server.StateMachineFixture;

class SharedOutputTrackerTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private final SharedOutputTracker groups = new SharedOutputTracker();

    @Test
    void aJobJoinsThoseThatWereUnfinishedAtItsSubmission() {
        long first = submit("");
        assertThat(join(first)).isEqualTo(new OutputGroup(first, server.now(), ""));
        server.advance(100);
        long second = submit("");
        server.advance(100);
        leave(first);
        server.advance(100);
        assertThat(join(second)).isEqualTo(new OutputGroup(first, server.now() - 300, "o"));
    }

    @ParameterizedTest
    @CsvSource({"'', 1, true", "'', 5, false", "',block=true', 0, false"})
    void aLoopOfQuickJobsIsOneGroupUnlessEachIsWaitedFor(String more, long gap, boolean joins) {
        long first = submit(more);
        join(first);
        leave(first);
        server.advance(gap);
        long second = submit("");
        assertThat(join(second).firstJob()).isEqualTo(joins ? first : second);
    }

    @Test
    void subjobsShareOnlyAPathThatLacksTheirIndex() {
        long array = submit(",array_indices_submitted=1-2");
        assertThat(join(JobIds.subjob(array, 1)).shared()).isEqualTo("o");
    }

    @ParameterizedTest
    @CsvSource({"/./log, o", "//log, o", "/d/../log, o", "/d/log, ''"})
    void spellingsOfOnePathAreOneGroup(String path, String shared) {
        join(submit(""));
        assertThat(join(server.submit(StateMachineFixture.ALICE, "", "Output_Path=" + path))
                        .shared())
                .isEqualTo(shared);
    }

    private long submit(String more) {
        long job = server.submit(StateMachineFixture.ALICE, "", "Output_Path=/log" + more);
        groups.onJobSubmitted(job);
        return job;
    }

    private OutputGroup join(long job) {
        return groups.join(server.view(), server.view().jobOrSubjob(job).orElseThrow());
    }

    private void leave(long job) {
        groups.leave(server.job(job), server.now());
    }
}
