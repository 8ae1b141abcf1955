package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.core.wire.ToSched;
import org.partita.server.TestServer;

class SchedQuestionsTest {
    private static final Question QUESTION = new Question.Passes();
    private static final Reply REPLY = new Reply.Declined("no");

    private final TestServer server = new TestServer();
    private final FakeAlarms alarms = new FakeAlarms();
    private final SchedQuestions questions = new SchedQuestions(alarms);
    private final SchedLinks links = new SchedLinks(server.writer, questions, new SimpleMeterRegistry());
    private final FakePeer<FromSched, ToSched> sched = dial("default");

    @Test
    void aSchedulerGetsOneQuestionAtATimeWithTheTimeThatIsLeft() {
        Future<Heard> first = ask("default");
        Future<Heard> second = ask("default");
        assertThat(sched.take()).containsExactly(new ToSched.Ask(1, QUESTION, 5000));

        alarms.advance(Duration.ofSeconds(2));
        sched.say(new FromSched.Answer(1, REPLY));

        assertThat(first.result()).isEqualTo(new Heard.Replied(REPLY));
        assertThat(second.isComplete()).isFalse();
        assertThat(sched.take()).containsExactly(new ToSched.Ask(2, QUESTION, 3000));
        assertThat(alarms.waiting()).isOne();
    }

    @Test
    void aSlowSchedulerHoldsNoOtherUpAndIsSparedWhatHasExpired() {
        server.qmgr("create sched s");
        FakePeer<FromSched, ToSched> other = dial("s");
        List<Future<Heard>> slow = List.of(ask("default"), ask("default"));
        Future<Heard> quick = ask("s");
        other.say(new FromSched.Answer(3, REPLY));
        assertThat(quick.result().excuse("s")).contains("no");

        alarms.advance(Duration.ofSeconds(5));
        assertThat(slow).map(Future::result).containsOnly(Heard.Silence.TOO_SLOW);

        Future<Heard> later = ask("default");
        sched.take();
        sched.say(new FromSched.Answer(1, REPLY));
        assertThat(later.isComplete()).as("by the late answer to another").isFalse();
        assertThat(sched.take()).containsExactly(new ToSched.Ask(4, QUESTION, 5000));
    }

    @Test
    void aSchedulerThatIsLostOrDeletedIsDownAtOnce() {
        server.writer.addObserver(links);
        server.qmgr("create sched s");
        dial("s");
        List<Future<Heard>> asked = List.of(ask("default"), ask("default"), ask("s"));

        sched.close();
        server.qmgr("delete sched s");

        assertThat(asked).map(Future::result).containsOnly(Heard.Silence.DOWN);
        assertThat(ask("default").result().excuse("default")).contains("scheduler default is not running");
        assertThat(alarms.waiting()).isZero();
    }

    @Test
    void theLineIsBounded() {
        for (int i = 0; i <= SchedQuestions.MOST_WAITING; i++) {
            assertThat(ask("default").isComplete()).isFalse();
        }

        assertThat(ask("default").result()).isEqualTo(Heard.Silence.SWAMPED);
    }

    private Future<Heard> ask(String name) {
        return questions.ask(name, QUESTION, Duration.ofSeconds(5));
    }

    private FakePeer<FromSched, ToSched> dial(String name) {
        FakePeer<FromSched, ToSched> peer = new FakePeer<>();
        links.accept(peer);
        peer.say(new FromSched.Hello(name));
        peer.take();
        return peer;
    }
}
