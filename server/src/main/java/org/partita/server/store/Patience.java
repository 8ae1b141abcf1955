package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;

/** A time limit that counts rounds of a timer, so that a stall of this server's own event loop is not blamed on the database. */
record Patience(Vertx vertx, long roundMillis) {

    <T> Future<T> within(int rounds, Future<T> answer) {
        Promise<T> limited = Promise.promise();
        answer.onComplete(limited::tryComplete, limited::tryFail);
        count(rounds, rounds, limited);
        return limited.future();
    }

    private void count(int rounds, int left, Promise<?> limited) {
        long timer = vertx.setTimer(roundMillis, id -> {
            if (left > 1) {
                count(rounds, left - 1, limited);
            } else {
                limited.tryFail("the database has not answered in " + rounds * roundMillis + " ms");
            }
        });
        limited.future().onComplete(done -> vertx.cancelTimer(timer));
    }
}
