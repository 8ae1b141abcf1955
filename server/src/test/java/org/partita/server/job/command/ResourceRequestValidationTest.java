package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ROOT;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromSched;
import org.partita.server.StateMachineFixture;

class ResourceRequestValidationTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    max_walltime=10                            | needs min_walltime
    min_walltime=20,max_walltime=10            | at most max_walltime
    min_walltime=10,walltime=20                | cannot be used with walltime
    min_walltime=10,soft_walltime=20           | cannot be used with walltime or soft_walltime
    soft_walltime=20,walltime=10               | at most walltime
    preempt_targets=workq                      | expected Queue=NAME
    preempt_targets=Queue=wrokq                | no queue wrokq
    preempt_targets=Resource_List.ncpu=1       | did you mean ncpus?
    select=1,place=group=ncpus                 | string
    select=1,place=group=hots                  | did you mean host?
    """)
    void aContradictionOrAnUnknownNameIsRefused(String resources, String cause) {
        assertThat(refusal(() -> server.submit(ROOT, resources, "")).hint()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    resources_max.walltime=60            | min_walltime=10 | max_walltime=00:01:00,min_walltime=00:00:10
    resources_default.walltime=60        | min_walltime=10 | min_walltime=00:00:10
    resources_default.min_walltime=60    | walltime=10     | walltime=00:00:10
    resources_default.min_walltime=60    | ncpus=1         | min_walltime=00:01:00
    resources_default.soft_walltime=60   | walltime=10     | walltime=00:00:10
    resources_default.soft_walltime=5    | walltime=10     | soft_walltime=00:00:05,walltime=00:00:10
    """)
    void aDefaultNeverContradictsTheJob(String setting, String asked, String expected) {
        server.qmgr("set queue workq " + setting);
        Resources times =
                server.job(server.submit(asked)).request().resources().filter(name -> name.endsWith("walltime"));
        assertThat(times.values().entrySet())
                .map(time -> time.getKey() + "=" + time.getValue().text())
                .containsExactly(expected.split(",", -1));
    }

    @Test
    void aQueuesBoundsOnWalltimeHoldForARange() {
        server.qmgr("set queue workq resources_max.walltime=60 resources_min.walltime=10");
        for (String range : List.of("min_walltime=5", "min_walltime=10,max_walltime=61")) {
            assertThat(refusal(() -> server.submit(range)).hint()).containsPattern("at (most|least)");
        }
    }

    @Test
    void aSchedulerChoosesAWalltimeWithinTheRange() {
        server.addNodes("a");
        long job = server.submit("min_walltime=10,max_walltime=20");
        LongFunction<Optional<Reason>> propose =
                seconds -> server.proposeAs(Sched.DEFAULT, new FromSched.Start(job, List.of("a"), seconds, List.of()));
        assertThat(List.of(server.propose(job, "a"), propose.apply(9), propose.apply(21)))
                .containsOnly(Optional.of(ReasonCode.WRONG_WALLTIME.reason()));
        assertThat(propose.apply(15)).isEmpty();
        assertThat(server.job(job).request().walltimeSeconds()).hasValue(15);
    }
}
