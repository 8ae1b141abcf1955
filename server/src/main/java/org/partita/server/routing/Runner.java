package org.partita.server.routing;

import io.vertx.core.Future;
import java.time.Duration;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.RunNow;
import org.partita.server.writer.Writer;

/** Starts a job out of turn: its scheduler says where, and the server checks that. */
public record Runner(Writer writer, SchedQuestions questions) {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** For a job that has passed {@link RunNow.Wanted}. Fails with a refusal if it cannot start. */
    public Future<Boolean> run(Caller caller, Job job) {
        return Future.succeededFuture(job)
                .compose(this::findRoom)
                .compose(start -> writer.execute(new RunNow(caller, start)));
    }

    private Future<FromSched.Start> findRoom(Job job) {
        String sched = RunNow.schedOf(writer.view(), job).name();
        return questions
                .ask(sched, new Question.Room(job), PATIENCE)
                .map(heard -> heard.as(Reply.Room.class)
                        .map(Reply.Room::start)
                        .orElseThrow(() -> heard.as(Reply.NoRoom.class)
                                .map(none -> RunNow.noRoom(none.reason()))
                                .orElseGet(() -> ErrorCode.NO_SCHEDULER.because(
                                        heard.excuse(sched).orElseThrow()))));
    }
}
