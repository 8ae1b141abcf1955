package org.partita.server.state.lease;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.partita.server.store.PgStore;
import org.partita.server.store.StoreThread;
import org.partita.server.store.postgres.PostgresDatabase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Acquires and renews the leader lease, and says whether this server may answer requests.
 *
 * <p>A server without a failover peer keeps answering reads while its database is unreachable. A server with a peer
 * cannot tell a database outage from being cut off itself, so it stops answering when its lease expires.
 */
public final class LeaderLease implements WriterObserver {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderLease.class);
    private static final long RETRY_MILLIS = 1000;
    private static final long STANDBY_POLL_MILLIS = 250;

    private final Vertx vertx;
    private final Writer writer;
    private final StoreThread store;
    private final PostgresDatabase database;
    private final boolean hasFailoverPeer;
    private final List<Supplier<Future<?>>> preparations = new ArrayList<>();
    private Future<?> attempt = Future.succeededFuture();
    private boolean prepared;
    private boolean serving;
    private boolean isStandby;
    private @Nullable String lastFailure;

    public LeaderLease(
            Vertx vertx, Writer writer, StoreThread store, PostgresDatabase database, boolean hasFailoverPeer) {
        this.vertx = vertx;
        this.writer = writer;
        this.store = store;
        this.database = database;
        this.hasFailoverPeer = hasFailoverPeer;
    }

    /**
     * Adds a step that runs each time the lease is acquired, before any request is served, such as loading state that
     * the writer does not own. The steps run one after another.
     */
    public void onAcquired(Supplier<Future<?>> preparation) {
        preparations.add(preparation);
    }

    /** Completes once this server is active or on standby. */
    public Future<?> start() {
        return start(PgStore.LEASE_SECONDS + 1).onSuccess(begun -> {
            if (isStandby) {
                store.warmUp();
            }
            vertx.setPeriodic(STANDBY_POLL_MILLIS, id -> {
                if (isStandby && attempt.isComplete()) {
                    attempt = tryAcquire().onFailure(this::logFailure);
                }
            });
        });
    }

    /**
     * The lease is checked here too, because a server that was frozen handles waiting requests before any timer runs.
     */
    public boolean isServing() {
        return serving && (!hasFailoverPeer || store.holdsLease());
    }

    /** Whether this server can reach the database, but another server holds the lease. */
    public boolean isStandby() {
        return isStandby;
    }

    public void requireServing() {
        if (!isServing()) {
            throw isStandby
                    ? ErrorCode.UNAVAILABLE.because("this server stands by; ask the active one")
                    : Writer.databaseUnavailable();
        }
    }

    /** Renews the lease, or retries acquiring it. Call this once a second. */
    public void tick() {
        if (hasFailoverPeer && !(writer.isWritable() && store.holdsLease())) {
            writer.stepDown();
        }
        writer.renewLease();
        if (!isStandby && attempt.isComplete() && !(writer.isWritable() && prepared)) {
            attempt = vertx.executeBlocking(
                            () -> {
                                database.ensureRunning();
                                return true;
                            },
                            false)
                    .compose(running -> tryAcquire())
                    .onFailure(this::logFailure);
        }
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {}

    @Override
    public void onReloaded() {
        prepared = false;
    }

    @Override
    public void onStepDown() {
        serving = false;
        LOG.warn("Serving no longer, since another server may have taken over");
    }

    /** Retries, because the lease of a server that has died takes a few seconds to expire. */
    private Future<?> start(int retries) {
        return tryAcquire().recover(failure -> {
            if (isStandby && hasFailoverPeer) {
                logFailure(failure);
                return Future.succeededFuture();
            }
            return isStandby && retries > 0
                    ? vertx.timer(RETRY_MILLIS)
                            .compose(elapsed -> start(retries - 1))
                            .mapEmpty()
                    : Future.failedFuture(failure);
        });
    }

    private Future<Void> tryAcquire() {
        Future<Void> acquired = writer.open();
        for (Supplier<Future<?>> preparation : preparations) {
            acquired = acquired.compose(done -> preparation.get().mapEmpty());
        }
        return acquired.andThen(result -> {
            isStandby = result.cause() instanceof PgStore.LeaseTakenException;
            if (isStandby) {
                writer.stepDown();
            } else if (result.succeeded()) {
                prepared = true;
                serving = !writer.hasSteppedDown();
                lastFailure = null;
                LOG.info("This is the active server, in epoch {}", writer.epoch());
            }
        });
    }

    /** Logs a failure only when its cause changes, because a standby may retry for months. */
    private void logFailure(Throwable failure) {
        if (!Objects.equals(lastFailure, failure.getMessage())) {
            lastFailure = failure.getMessage();
            LOG.warn("{}: {}", isStandby ? "Standing by" : "Cannot reach the database", lastFailure);
        }
    }
}
