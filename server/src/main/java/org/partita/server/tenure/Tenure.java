package org.partita.server.tenure;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.server.postgres.Database;
import org.partita.server.store.PgStore;
import org.partita.server.store.StoreThread;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets this server the lease, keeps it, and says whether the server may answer. One that has no rival goes on answering
 * reads while its database is away. One that has cannot tell that from being cut off, and stops when its lease runs out.
 */
public final class Tenure implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);
    private static final long RETRY_MILLIS = 1000;
    private static final long STANDBY_MILLIS = 250;

    private final Vertx vertx;
    private final Writer writer;
    private final StoreThread store;
    private final Database database;
    private final boolean hasRival;
    private final Supplier<Future<?>> preparation;
    private Future<?> attempt = Future.succeededFuture();
    private boolean prepared;
    private boolean serving;
    private boolean standsBy;
    private @Nullable String lastFailure;

    /** The preparation loads what is not the writer's. It follows the start of each term. */
    public Tenure(
            Vertx vertx,
            Writer writer,
            StoreThread store,
            Database database,
            boolean hasRival,
            Supplier<Future<?>> preparation) {
        this.vertx = vertx;
        this.writer = writer;
        this.store = store;
        this.database = database;
        this.hasRival = hasRival;
        this.preparation = preparation;
    }

    /** Completes once this server is active or stands by. */
    public Future<?> begin() {
        return begin(PgStore.LEASE_SECONDS + 1).onSuccess(begun -> {
            if (standsBy) {
                store.rehearse();
            }
            vertx.setPeriodic(STANDBY_MILLIS, id -> {
                if (standsBy && attempt.isComplete()) {
                    attempt = takeOver().onFailure(this::report);
                }
            });
        });
    }

    /** The lease is looked at too, since a server that was frozen finds requests waiting before any timer runs. */
    public boolean isServing() {
        return serving && (!hasRival || store.holdsLease());
    }

    /** Whether it reaches the database, where another server holds the lease. */
    public boolean standsBy() {
        return standsBy;
    }

    public void requireServing() {
        if (!isServing()) {
            throw standsBy
                    ? ErrorCode.UNAVAILABLE.because("this server stands by; ask the active one")
                    : Writer.databaseAway();
        }
    }

    /** Call it once a second. */
    public void tick() {
        if (hasRival && !(writer.isWritable() && store.holdsLease())) {
            writer.retire();
        }
        writer.renewLease();
        if (!standsBy && attempt.isComplete() && !(writer.isWritable() && prepared)) {
            attempt = vertx.executeBlocking(
                            () -> {
                                database.ensureRunning();
                                return true;
                            },
                            false)
                    .compose(running -> takeOver())
                    .onFailure(this::report);
        }
    }

    @Override
    public void committed(List<Committed> changes) {}

    @Override
    public void reloaded() {
        prepared = false;
    }

    @Override
    public void retired() {
        serving = false;
        LOG.warn("Serving no longer, since another server may have taken over");
    }

    /** The lease of a server that has died takes a few seconds to run out. */
    private Future<?> begin(int retries) {
        return takeOver().recover(failure -> {
            if (standsBy && hasRival) {
                report(failure);
                return Future.succeededFuture();
            }
            return standsBy && retries > 0
                    ? vertx.timer(RETRY_MILLIS)
                            .compose(elapsed -> begin(retries - 1))
                            .mapEmpty()
                    : Future.failedFuture(failure);
        });
    }

    private Future<Void> takeOver() {
        return writer.open()
                .compose(opened -> preparation.get())
                .<Void>mapEmpty()
                .andThen(result -> {
                    standsBy = result.cause() instanceof PgStore.LeaseTaken;
                    if (standsBy) {
                        writer.retire();
                    } else if (result.succeeded()) {
                        prepared = true;
                        serving = !writer.isRetired();
                        lastFailure = null;
                        LOG.info("This is the active server, in epoch {}", writer.epoch());
                    }
                });
    }

    /** Once for each cause, since a standby tries for months. */
    private void report(Throwable failure) {
        if (!Objects.equals(lastFailure, failure.getMessage())) {
            lastFailure = failure.getMessage();
            LOG.warn("{}: {}", standsBy ? "Standing by" : "Cannot reach the database", lastFailure);
        }
    }
}
