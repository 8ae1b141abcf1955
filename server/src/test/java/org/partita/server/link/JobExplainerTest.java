package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.JobExplanation;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fixture.FakeTimers;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.core.wire.ToSched;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.job.status.JobComments;
import org.partita.server.job.status.JobExplainer;

class JobExplainerTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private final FakeTimers timers = new FakeTimers();
    private final SchedulerRequests questions = new SchedulerRequests(timers);
    private final SchedLinks links = new SchedLinks(server.writer, questions, new SimpleMeterRegistry());
    private final JobExplainer explainer =
            new JobExplainer(server.writer, questions, new JobComments(links::plan, ZoneOffset.UTC));
    private final FakePeer<FromSched, ToSched> sched = new FakePeer<>();

    @BeforeEach
    void connect() {
        server.addNodes("n");
        links.accept(sched);
        sched.sendToServer(new FromSched.Hello("default"));
        sched.drainSent();
    }

    @Test
    void aDryRunAsksAboutAJobThatIsNotStoredAndUsesNoId() {
        long before = server.submit("");
        Future<JobExplanation> asked =
                explainer.dryRun(StateMachineFixture.submission(StateMachineFixture.ALICE, "ncpus=3", ""));
        Job job = answerWith(ReasonCode.STRICT_ORDER);

        assertThat(job.request().resources().amount("ncpus")).isEqualTo(3);
        assertThat(asked.result().id()).isNull();
        assertThat(asked.result().comment()).isEqualTo("Not Running: Job would break strict sorted order");
        assertThat(server.view().jobs()).hasSize(1);
        assertThat(server.submit("")).isEqualTo(before + 1).isLessThan(job.id());
    }

    @Test
    void aDryRunIsRefusedAsTheSubmissionWouldBe() {
        server.qmgr("set queue workq resources_max.ncpus=2");
        SubmitJob submitJob = StateMachineFixture.submission(StateMachineFixture.ALICE, "ncpus=3", "");

        assertThat(StateMachineFixture.refusal(() -> explainer.dryRun(submitJob)))
                .hasMessage(
                        StateMachineFixture.refusal(() -> server.run(submitJob)).getMessage());
    }

    @Test
    void aHeldJobHasItsHoldAndAlsoAForecast() {
        Future<JobExplanation> asked =
                explainer.explain(server.job(server.submit(StateMachineFixture.ALICE, "", "Hold_Types=u")));
        answerWith(ReasonCode.STRICT_ORDER);

        assertThat(asked.result().standstill()).isEqualTo(new Reason.OnHold(Holds.USER));
        assertThat(asked.result().comment()).contains("Job is held");
        assertThat(asked.result().forecast()).isNotNull();
    }

    @Test
    void withoutAnAnswerItSaysWhatTheServerKnows() {
        Job job = server.job(server.submit(""));
        Future<JobExplanation> slow = explainer.explain(job);
        timers.advance(Duration.ofSeconds(10));
        assertThat(slow.result().noForecast()).startsWith("scheduler default did not answer in time");

        sched.close();
        JobExplanation down = explainer.explain(job).result();
        assertThat(down.standstill()).isEqualTo(new Reason.SchedulerDown("default"));
        assertThat(down.forecast()).isNull();
    }

    @Test
    void noSchedulerIsAskedAboutAJobThatRunsOrHasFinished() {
        server.createQueue("q");
        long job = server.submitAndStart("", "queue=q", "n");
        assertThat(explainer.explain(server.job(job)).result().comment()).startsWith("Job run at");

        server.endRun(job, FromMom.EndCause.EXITED, 0);
        server.qmgr("delete queue q");
        assertThat(explainer.explain(server.job(job)).result().state()).isEqualTo('F');
        assertThat(sched.drainSent()).isEmpty();
    }

    /** Answers the pending question, and returns the job that it was about. */
    private Job answerWith(ReasonCode reasonCode) {
        ToSched.Ask ask = (ToSched.Ask) sched.drainSent().get(0);
        JobForecast.StartEstimate start = new JobForecast.StartEstimate(null, false, List.of(), null);
        JobForecast forecast = new JobForecast(
                reasonCode.reason(), 1, 1, false, List.of(), List.of(), List.of(), null, start, List.of());
        sched.sendToServer(new FromSched.Answer(ask.id(), new SchedulerReply.Explained(forecast)));
        return ((SchedulerQuestion.ExplainJob) ask.question()).job();
    }
}
