package org.partita.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.request.ResourceRequest;
import org.partita.core.state.MutableClusterState;

class JobTest {
    private final MutableClusterState state = ModelFixtures.cluster(
            ModelFixtures.node("a").build(),
            ModelFixtures.resource("r", "string", ""),
            ModelFixtures.resource("q", "string", ""));

    @Test
    void jobsShareAClassOnlyIfTheyAskForTheSame() {
        assertThat(classOf("workq", "mem=1gb,ncpus=2")).isEqualTo(classOf("workq", "NCPUS=2,mem=1GB"));
        assertThat(List.of(
                        classOf("workq", ""),
                        classOf("other", ""),
                        classOf("workq", "walltime=1"),
                        classOf("workq", "select=1,place=excl"),
                        classOf("workq", "select=1,place=shared"),
                        classOf("workq", "q=x:r=y"),
                        classOf("workq", "q=x,r=y")))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyTheOptionsThatASchedulerReadsSplitAClass() {
        Job job = ModelFixtures.job(state, 1, "workq", "");
        Function<Settings, JobClass> classWith =
                options -> JobClass.of(job.withSpec(job.spec().with(options)));

        assertThat(classWith.apply(Settings.NONE.with(JobAttributes.UMASK, "022")))
                .isEqualTo(JobClass.of(job));
        assertThat(classWith.apply(Settings.NONE.with(JobAttributes.ADOPT, "true")))
                .isNotIn(JobClass.of(job), classWith.apply(Settings.NONE.with(JobAttributes.ADOPT, "false")));
    }

    @Test
    void aJobIsHeldUntilItsLastHoldIsReleased() {
        Job held = ModelFixtures.job(state, 1, "workq", "").withHolds(Holds.parse("su"), 5);
        Job partly = held.withHolds(held.holds().minus(Holds.USER), 6);

        assertThat(held.holds().text()).isEqualTo("us");
        assertThat(partly.state()).isEqualTo(new JobState.Held());
        assertThat(partly.holds().requiredRole()).isEqualTo(Role.MANAGER);
        assertThat(partly.withHolds(Holds.parse("n"), 7).state()).isEqualTo(new JobState.Queued(7));
    }

    @Test
    void aHoldOnARunningJobCountsOnceItIsRequeued() {
        Job held = ModelFixtures.start(state, ModelFixtures.job(state, 1, "workq", ""), 5, "a")
                .withHolds(Holds.USER, 6);

        assertThat(held.state().letter()).isEqualTo('R');
        assertThat(held.withPendingState(7).state().letter()).isEqualTo('H');
    }

    @Test
    void idsAreReadWithOrWithoutTheirServer() {
        assertThat(List.of("12", "12.srv", "12.srv.example.org@other"))
                .allMatch(id -> JobIds.parse(id).equals(OptionalLong.of(12)));
        assertThat(List.of("", "srv", "-1", "12.", "12x", "9".repeat(19)))
                .allMatch(id -> JobIds.parse(id).isEmpty());
    }

    private JobClass classOf(String queue, String resources) {
        return JobClass.of(ModelFixtures.job(state, 1, queue, resources));
    }

    @Test
    void jobsShareARequestOnlyIfItIsWrittenAlike() {
        Function<String, ResourceRequest> asking = select -> ModelFixtures.spec(
                        "alice", ModelFixtures.request(ModelFixtures.cluster().catalog(), "select=" + select))
                .request();
        ResourceRequest first = asking.apply("1:ncpus=1:mem=1gb");
        assertThat(asking.apply("1:ncpus=1:mem=1gb")).isSameAs(first);
        assertThat(asking.apply("1:mem=1gb:ncpus=1").select().text()).isEqualTo("1:mem=1gb:ncpus=1");
    }
}
