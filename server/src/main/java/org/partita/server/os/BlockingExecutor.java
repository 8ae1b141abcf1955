package org.partita.server.os;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Runs work that would block the writer's thread, and hands the result back to that thread. */
public interface BlockingExecutor {
    <T> Future<T> run(Executor threads, Supplier<T> work);

    static BlockingExecutor returningTo(Context loop) {
        return new BlockingExecutor() {
            @Override
            public <T> Future<T> run(Executor threads, Supplier<T> work) {
                return Future.fromCompletionStage(CompletableFuture.supplyAsync(work, threads), loop)
                        .recover(failure -> Future.failedFuture(
                                failure instanceof CompletionException ? failure.getCause() : failure));
            }
        };
    }
}
