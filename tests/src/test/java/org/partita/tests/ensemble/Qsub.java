package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.server.machine.job.Relatives;
import org.partita.server.machine.job.Submit;

/** One submission, which is repeated under its idempotency key until some server answers. */
final class Qsub {
    private final Ensemble cluster;
    private final Submit submit;
    private Head asked;
    private Future<Long> answer;

    Qsub(Ensemble cluster, Submit submit) {
        this.cluster = cluster;
        this.submit = submit;
    }

    static boolean isWorthRepeating(Throwable failure) {
        assertThat(failure).isInstanceOfAny(Refusal.class, Relatives.Outdated.class);
        return !(failure instanceof Refusal refusal) || refusal.code() == ErrorCode.UNAVAILABLE;
    }

    /** Asks again if that is due. What it gives is complete only with a final answer. */
    Future<Long> poll() {
        if (!isAnswered() && cluster.server.writer.isWritable() && (asked != cluster.head() || answer.isComplete())) {
            asked = cluster.head();
            answer = cluster.server
                    .store
                    .jobWithKey(submit.idempotencyKey())
                    .map(Future::succeededFuture)
                    .orElseGet(this::execute);
        }
        return isAnswered() ? answer : Promise.<Long>promise().future();
    }

    private boolean isAnswered() {
        return answer != null && (answer.succeeded() || (answer.failed() && !isWorthRepeating(answer.cause())));
    }

    private Future<Long> execute() {
        Map<Long, Job> known = new HashMap<>();
        Relatives.namedIn(submit.submission().attributes())
                .forEach(id -> cluster.server.store.job(id).ifPresent(job -> known.put(id, job)));
        Relatives relatives = new Relatives(known);
        return cluster.server.writer.execute(step -> {
            relatives.requireCurrent(step.state());
            return submit.with(relatives).decide(step);
        });
    }
}
