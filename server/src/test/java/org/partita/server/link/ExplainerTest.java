package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Explanation;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.core.wire.ToSched;
import org.partita.server.TestServer;
import org.partita.server.machine.job.Submit;
import org.partita.server.status.Explainer;
import org.partita.server.status.JobComments;

class ExplainerTest {
    private final TestServer server = new TestServer();
    private final FakeAlarms alarms = new FakeAlarms();
    private final SchedQuestions questions = new SchedQuestions(alarms);
    private final SchedLinks links = new SchedLinks(server.writer, questions, new SimpleMeterRegistry());
    private final Explainer explainer =
            new Explainer(server.writer, questions, new JobComments(links::plan, ZoneOffset.UTC));
    private final FakePeer<FromSched, ToSched> sched = new FakePeer<>();

    @BeforeEach
    void connect() {
        server.nodes("n");
        links.accept(sched);
        sched.say(new FromSched.Hello("default"));
        sched.take();
    }

    @Test
    void aDryRunAsksAboutAJobThatIsNotStoredAndUsesNoId() {
        long before = server.submit("");
        Future<Explanation> asked = explainer.dryRun(TestServer.submission(TestServer.ALICE, "ncpus=3", ""));
        Job job = answerWith(Obstacle.STRICT_ORDER);

        assertThat(job.request().resources().amount("ncpus")).isEqualTo(3);
        assertThat(asked.result().id()).isNull();
        assertThat(asked.result().comment()).isEqualTo("Not Running: Job would break strict sorted order");
        assertThat(server.view().jobs()).hasSize(1);
        assertThat(server.submit("")).isEqualTo(before + 1).isLessThan(job.id());
    }

    @Test
    void aDryRunIsRefusedAsTheSubmissionWouldBe() {
        server.qmgr("set queue workq resources_max.ncpus=2");
        Submit submit = TestServer.submission(TestServer.ALICE, "ncpus=3", "");

        assertThat(TestServer.refusal(() -> explainer.dryRun(submit)))
                .hasMessage(TestServer.refusal(() -> server.run(submit)).getMessage());
    }

    @Test
    void aHeldJobHasItsHoldAndAlsoAForecast() {
        Future<Explanation> asked = explainer.explain(server.job(server.submit(TestServer.ALICE, "", "Hold_Types=u")));
        answerWith(Obstacle.STRICT_ORDER);

        assertThat(asked.result().standstill()).isEqualTo(new Reason.OnHold(Holds.USER));
        assertThat(asked.result().comment()).contains("Job is held");
        assertThat(asked.result().forecast()).isNotNull();
    }

    @Test
    void withoutAnAnswerItSaysWhatTheServerKnows() {
        Job job = server.job(server.submit(""));
        Future<Explanation> slow = explainer.explain(job);
        alarms.advance(Duration.ofSeconds(10));
        assertThat(slow.result().noForecast()).startsWith("scheduler default did not answer in time");

        sched.close();
        Explanation down = explainer.explain(job).result();
        assertThat(down.standstill()).isEqualTo(new Reason.SchedulerDown("default"));
        assertThat(down.forecast()).isNull();
    }

    @Test
    void noSchedulerIsAskedAboutAJobThatRunsOrHasFinished() {
        server.queue("q");
        long job = server.running("", "queue=q", "n");
        assertThat(explainer.explain(server.job(job)).result().comment()).startsWith("Job run at");

        server.end(job, FromMom.Cause.EXITED, 0);
        server.qmgr("delete queue q");
        assertThat(explainer.explain(server.job(job)).result().state()).isEqualTo('F');
        assertThat(sched.take()).isEmpty();
    }

    /** Gives the job that was asked about. */
    private Job answerWith(Obstacle obstacle) {
        ToSched.Ask ask = (ToSched.Ask) sched.take().get(0);
        Forecast.Estimate start = new Forecast.Estimate(null, false, List.of(), null);
        Forecast forecast =
                new Forecast(obstacle.reason(), 1, 1, false, List.of(), List.of(), List.of(), null, start, List.of());
        sched.say(new FromSched.Answer(ask.id(), new Reply.Explained(forecast)));
        return ((Question.Why) ask.question()).job();
    }
}
