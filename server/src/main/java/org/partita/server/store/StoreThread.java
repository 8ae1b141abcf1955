package org.partita.server.store;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.function.Supplier;
import org.partita.server.state.writer.StateStore;

/**
 * Runs the store on a thread of its own, and completes its futures on the writer's thread. A large commit is many times
 * the size of a socket's buffer, so PostgreSQL would otherwise wait for its next part whenever the writer is busy.
 */
public final class StoreThread implements StateStore {
    private final Context writerContext;
    private final Context storeContext;
    private final PgStore store;

    /** The store must use the same Vert.x instance, {@code loop}. */
    public StoreThread(Context writerContext, Vertx loop, PgStore store) {
        this.writerContext = writerContext;
        storeContext = loop.getOrCreateContext();
        this.store = store;
    }

    @Override
    public Future<LoadedState> open() {
        return runOnStoreThread(store::open);
    }

    @Override
    public Future<Void> commit(Batch batch) {
        return runOnStoreThread(() -> store.commit(batch));
    }

    @Override
    public Future<LoadedState> reload(long epoch) {
        return runOnStoreThread(() -> store.reload(epoch));
    }

    @Override
    public Future<Void> trialCommit(Batch batch) {
        return runOnStoreThread(() -> store.trialCommit(batch));
    }

    /** See {@link PgStore#holdsLease}. */
    public boolean holdsLease() {
        return store.holdsLease();
    }

    /** See {@link PgStore#warmUp}. */
    public void warmUp() {
        storeContext.runOnContext(none -> store.warmUp());
    }

    private <T> Future<T> runOnStoreThread(Supplier<Future<T>> work) {
        Promise<T> answer = Promise.promise();
        storeContext.runOnContext(none -> Future.succeededFuture()
                .compose(begun -> work.get())
                .onComplete(result -> writerContext.runOnContext(back -> answer.handle(result))));
        return answer.future();
    }
}
