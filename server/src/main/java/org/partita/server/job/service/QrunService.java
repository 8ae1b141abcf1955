package org.partita.server.job.service;

import io.vertx.core.Future;
import java.time.Duration;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.server.job.command.RunJobNow;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.Writer;

/** Starts a job at once for qrun. Its scheduler chooses the nodes, and the server checks that choice. */
public record QrunService(Writer writer, SchedulerRequests questions) {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** The job must have passed {@link RunJobNow.Precheck}. The future fails with a refusal if the job cannot start. */
    public Future<Boolean> run(AuthenticatedCaller caller, Job job) {
        return Future.succeededFuture(job)
                .compose(this::askForPlacement)
                .compose(start -> writer.execute(new RunJobNow(caller, start)));
    }

    private Future<FromSched.Start> askForPlacement(Job job) {
        String sched = RunJobNow.schedOf(writer.view(), job).name();
        return questions
                .ask(sched, new SchedulerQuestion.FindRoom(job), TIMEOUT)
                .map(schedulerResponse -> schedulerResponse
                        .replyAs(SchedulerReply.Room.class)
                        .map(SchedulerReply.Room::start)
                        .orElseThrow(() -> schedulerResponse
                                .replyAs(SchedulerReply.NoRoom.class)
                                .map(none -> RunJobNow.noRoomRefusal(none.reason()))
                                .orElseGet(() -> ErrorCode.NO_SCHEDULER.because(
                                        schedulerResponse.failureMessage(sched).orElseThrow()))));
    }
}
