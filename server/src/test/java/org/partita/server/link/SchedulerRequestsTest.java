package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.fixture.FakeTimers;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.core.wire.ToSched;
import org.partita.server.StateMachineFixture;

class SchedulerRequestsTest {
    private static final SchedulerQuestion QUESTION = new SchedulerQuestion.GetPassStatistics();
    private static final SchedulerReply REPLY = new SchedulerReply.Declined("no");

    private final StateMachineFixture server = new StateMachineFixture();
    private final FakeTimers timers = new FakeTimers();
    private final SchedulerRequests questions = new SchedulerRequests(timers);
    private final SchedLinks links = new SchedLinks(server.writer, questions, new SimpleMeterRegistry());
    private final FakePeer<FromSched, ToSched> sched = dial("default");

    @Test
    void aSchedulerGetsOneQuestionAtATimeWithTheTimeThatIsLeft() {
        Future<SchedulerResponse> first = ask("default");
        Future<SchedulerResponse> second = ask("default");
        assertThat(sched.drainSent()).containsExactly(new ToSched.Ask(1, QUESTION, 5000));

        timers.advance(Duration.ofSeconds(2));
        sched.sendToServer(new FromSched.Answer(1, REPLY));

        assertThat(first.result()).isEqualTo(new SchedulerResponse.Replied(REPLY));
        assertThat(second.isComplete()).isFalse();
        assertThat(sched.drainSent()).containsExactly(new ToSched.Ask(2, QUESTION, 3000));
        assertThat(timers.pendingCount()).isOne();
    }

    @Test
    void aSlowSchedulerHoldsNoOtherUpAndIsSparedWhatHasExpired() {
        server.qmgr("create sched s");
        FakePeer<FromSched, ToSched> other = dial("s");
        List<Future<SchedulerResponse>> slow = List.of(ask("default"), ask("default"));
        Future<SchedulerResponse> quick = ask("s");
        other.sendToServer(new FromSched.Answer(3, REPLY));
        assertThat(quick.result().failureMessage("s")).contains("no");

        timers.advance(Duration.ofSeconds(5));
        assertThat(slow).map(Future::result).containsOnly(SchedulerResponse.NoReply.TIMED_OUT);

        Future<SchedulerResponse> later = ask("default");
        sched.drainSent();
        sched.sendToServer(new FromSched.Answer(1, REPLY));
        assertThat(later.isComplete()).as("by the late answer to another").isFalse();
        assertThat(sched.drainSent()).containsExactly(new ToSched.Ask(4, QUESTION, 5000));
    }

    @Test
    void aSchedulerThatIsLostOrDeletedIsDownAtOnce() {
        server.writer.addObserver(links);
        server.qmgr("create sched s");
        dial("s");
        List<Future<SchedulerResponse>> asked = List.of(ask("default"), ask("default"), ask("s"));

        sched.close();
        server.qmgr("delete sched s");

        assertThat(asked).map(Future::result).containsOnly(SchedulerResponse.NoReply.DOWN);
        assertThat(ask("default").result().failureMessage("default")).contains("scheduler default is not running");
        assertThat(timers.pendingCount()).isZero();
    }

    @Test
    void theLineIsBounded() {
        for (int i = 0; i <= SchedulerRequests.MAX_WAITING; i++) {
            assertThat(ask("default").isComplete()).isFalse();
        }

        assertThat(ask("default").result()).isEqualTo(SchedulerResponse.NoReply.OVERLOADED);
    }

    private Future<SchedulerResponse> ask(String name) {
        return questions.ask(name, QUESTION, Duration.ofSeconds(5));
    }

    private FakePeer<FromSched, ToSched> dial(String name) {
        FakePeer<FromSched, ToSched> peer = new FakePeer<>();
        links.accept(peer);
        peer.sendToServer(new FromSched.Hello(name));
        peer.drainSent();
        return peer;
    }
}
