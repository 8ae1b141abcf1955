package org.partita.sched.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Sched;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.core.wire.ToSched;
import org.partita.sched.dynamic.ResourceProgramRunner;

/** Tests a scheduler whose resource "lic" comes from a program that the test fakes. */
class DynamicResourceSchedulingTest {
    private static final String LACK = "Insufficient amount of server resource: lic ";

    private final MutableClusterState state = ModelFixtures.cluster(
            ModelFixtures.node("a").cpus(8).build(),
            ModelFixtures.resource("lic", "long", ""),
            ModelFixtures.sched(Sched.DEFAULT)
                    .set(PolicyAttributes.SERVER_DYN_RES, "lic !/bin/count")
                    .build());
    private final List<FromSched> sent = new ArrayList<>();
    private final Deque<Consumer<ResourceProgramRunner.Result>> runs = new ArrayDeque<>();
    private final FakeSchedulerClock clock = new FakeSchedulerClock();
    private final SchedulerLoop scheduler =
            new SchedulerLoop(Sched.DEFAULT, sent::add, clock, (source, alarm, done) -> {
                runs.add(done);
                return () -> runs.remove(done);
            });
    private Optional<Duration> due;
    private long lastId;

    @BeforeEach
    void connect() {
        scheduler.received(new ToSched.Snapshot(true, true, state.asChanges().toList()));
        started();
        prints("0");
    }

    @Test
    void aNewJobGetsANewReadingAndOnePassHandsOutNoMoreThanThat() {
        submit("lic=2", "lic=2", "lic=1", "");
        assertThat(started()).isEmpty();
        assertThat(prints("3")).containsExactly(1L, 3L, 4L);
        assertThat(forecast(2).reason()).extracting(Reason::text).isEqualTo(LACK + "(R: 2 A: 0 T: 3)");
        assertThat(forecast(2).start().at()).isNull();
    }

    @Test
    void aJobHasOneIntervalToTakeItsPartAndThenTheProgramIsBelieved() {
        submit("lic=1");
        started();
        assertThat(prints("1")).containsExactly(1L);
        submit("lic=1");
        started();
        assertThat(prints("1")).isEmpty();

        clock.advance(Duration.ofSeconds(1));
        started();
        assertThat(runs).isEmpty();
        clock.advance(Duration.ofSeconds(4));
        assertThat(due).contains(clock.elapsed());
        started();
        assertThat(prints("1")).containsExactly(2L);
    }

    @Test
    void nothingRunsWhileNoJobAsks() {
        clock.advance(Duration.ofSeconds(60));
        submit("");
        assertThat(started()).containsExactly(1L);
        assertThat(runs).isEmpty();
    }

    @Test
    void aSlowProgramHoldsOtherJobsBackForOneSecondAndAnOldReadingStartsNothing() {
        submit("lic=9");
        started();
        prints("5");
        state.apply(new Change.RemoveJob(1));
        scheduler.received(new ToSched.Delta(List.of(new Change.RemoveJob(1))));
        started();
        clock.advance(Duration.ofSeconds(60));

        submit("lic=1", "");
        assertThat(started()).isEmpty();
        clock.advance(Duration.ofSeconds(1));
        assertThat(due).contains(clock.elapsed());
        assertThat(started()).containsExactly(3L);
        assertThat(forecast(2).reason())
                .extracting(Reason::text)
                .asString()
                .endsWith("its program has not answered yet");
        assertThat(runs).hasSize(1);
        assertThat(prints("1")).containsExactly(2L);
    }

    @Test
    void aFailureOrNonsenseCountsAsZeroAndTheReasonSaysSo() {
        submit("lic=1");
        started();
        runs.remove().accept(new ResourceProgramRunner.Failed("its program took more than 30 s"));
        assertThat(started()).isEmpty();
        assertThat(forecast(1).reason())
                .extracting(Reason::text)
                .isEqualTo(LACK + "(R: 1 A: 0 T: 0); its program took more than 30 s");

        clock.advance(Duration.ofSeconds(5));
        started();
        assertThat(prints("\u001b[1mmany")).isEmpty();
        assertThat(forecast(1).reason())
                .extracting(Reason::text)
                .asString()
                .endsWith("its program printed '?[1mmany', which is no long");
    }

    @Test
    void unsettingItCancelsTheProgramAndLetsJobsStart() {
        submit("lic=1");
        started();
        tell(new Change.PutObject(ModelFixtures.sched(Sched.DEFAULT).build()));
        assertThat(started()).containsExactly(1L);
        assertThat(runs).isEmpty();
    }

    private void submit(String... requests) {
        Stream.of(requests)
                .forEach(request -> tell(new Change.PutJob(ModelFixtures.job(state, ++lastId, "workq", request))));
    }

    private void tell(Change change) {
        state.apply(change);
        scheduler.received(new ToSched.Delta(List.of(change)));
    }

    private List<Long> prints(String line) {
        runs.remove().accept(new ResourceProgramRunner.Printed(line));
        return started();
    }

    /** Lets the scheduler act, and accepts what it proposes. */
    private List<Long> started() {
        sent.clear();
        due = scheduler.runDueWork(() -> false);
        List<Long> jobs = new ArrayList<>();
        for (FromSched message : sent) {
            if (message instanceof FromSched.Proposal proposal) {
                proposal.starts().forEach(start -> jobs.add(start.job()));
                jobs.forEach(id -> tell(new Change.PutJob(
                        ModelFixtures.start(state, state.job(id).orElseThrow(), clock.epochSecond(), "a"))));
                scheduler.received(new ToSched.ProposalResponse(proposal.id(), List.of()));
            }
        }
        return jobs;
    }

    private JobForecast forecast(long id) {
        sent.clear();
        scheduler.received(new ToSched.Ask(
                1, new SchedulerQuestion.ExplainJob(state.job(id).orElseThrow()), 1000));
        return ((SchedulerReply.Explained) ((FromSched.Answer) sent.get(0)).reply()).forecast();
    }
}
