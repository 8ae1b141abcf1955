package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.server.job.command.SubmitJob;

/** A submission that is retried with the same idempotency key until some server answers, as qsub does. */
final class RetryingSubmission {
    private final InProcessCluster cluster;
    private final SubmitJob submitJob;
    private SimulatedServer askedServer;
    private Future<Long> answer;

    RetryingSubmission(InProcessCluster cluster, SubmitJob submitJob) {
        this.cluster = cluster;
        this.submitJob = submitJob;
    }

    static boolean isRetryable(Throwable failure) {
        assertThat(failure).isInstanceOf(Refusal.class);
        return ((Refusal) failure).code() == ErrorCode.UNAVAILABLE;
    }

    /** Retries the submission if necessary. The returned future is complete only if the answer is final. */
    Future<Long> poll() {
        if (!isAnswered()
                && cluster.server.writer.isWritable()
                && (askedServer != cluster.activeServer() || answer.isComplete())) {
            askedServer = cluster.activeServer();
            answer = askedServer.submit(submitJob);
        }
        return isAnswered() ? answer : Promise.<Long>promise().future();
    }

    private boolean isAnswered() {
        return answer != null && (answer.succeeded() || (answer.failed() && !isRetryable(answer.cause())));
    }
}
