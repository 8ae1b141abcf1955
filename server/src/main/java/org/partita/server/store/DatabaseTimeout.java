package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;

/**
 * A timeout that counts timer ticks and not elapsed time, so that a stall of this server's own event loop is not blamed
 * on the database.
 */
record DatabaseTimeout(Vertx vertx, long tickMillis) {

    <T> Future<T> within(int ticks, Future<T> answer) {
        Promise<T> limited = Promise.promise();
        answer.onComplete(limited::tryComplete, limited::tryFail);
        countDown(ticks, ticks, limited);
        return limited.future();
    }

    private void countDown(int ticks, int left, Promise<?> limited) {
        long timer = vertx.setTimer(tickMillis, id -> {
            if (left > 1) {
                countDown(ticks, left - 1, limited);
            } else {
                limited.tryFail("the database has not answered in " + ticks * tickMillis + " ms");
            }
        });
        limited.future().onComplete(done -> vertx.cancelTimer(timer));
    }
}
