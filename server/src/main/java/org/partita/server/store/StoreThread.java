package org.partita.server.store;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.function.Supplier;
import org.partita.server.writer.Store;

/**
 * Runs the store on a thread of its own, and answers on the writer's. A large commit is many times a socket's buffer, so PostgreSQL
 * would otherwise wait for its next part whenever the writer is at work.
 */
public final class StoreThread implements Store {
    private final Context writer;
    private final Context own;
    private final PgStore store;

    /** The store must use the same Vert.x instance, {@code loop}. */
    public StoreThread(Context writer, Vertx loop, PgStore store) {
        this.writer = writer;
        own = loop.getOrCreateContext();
        this.store = store;
    }

    @Override
    public Future<Contents> open() {
        return ask(store::open);
    }

    @Override
    public Future<Void> commit(Batch batch) {
        return ask(() -> store.commit(batch));
    }

    @Override
    public Future<Contents> reload(long epoch) {
        return ask(() -> store.reload(epoch));
    }

    @Override
    public Future<Void> tryOut(Batch batch) {
        return ask(() -> store.tryOut(batch));
    }

    /** See {@link PgStore#holdsLease}. */
    public boolean holdsLease() {
        return store.holdsLease();
    }

    /** See {@link PgStore#rehearse}. */
    public void rehearse() {
        own.runOnContext(none -> store.rehearse());
    }

    private <T> Future<T> ask(Supplier<Future<T>> work) {
        Promise<T> answer = Promise.promise();
        own.runOnContext(none -> Future.succeededFuture()
                .compose(begun -> work.get())
                .onComplete(result -> writer.runOnContext(back -> answer.handle(result))));
        return answer.future();
    }
}
