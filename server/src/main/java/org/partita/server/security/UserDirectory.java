package org.partita.server.security;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.File;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.process.DaemonThreadPools;
import org.partita.server.state.AuthenticatedCaller;

/**
 * Checks a token's user against their current account on the server's host. Look-ups run on separate threads. Results
 * are cached for a few seconds, or until the host's own account files change. Use it only on the writer's thread.
 */
public final class UserDirectory {
    /**
     * The longest life of a token whose user only another host knows. Such an account cannot be checked, so that host
     * is trusted for about as long as a login lasts.
     */
    public static final long MAX_UNCHECKED_TOKEN_SECONDS = Duration.ofDays(1).toSeconds();

    static final long CACHE_TTL_SECONDS = 10;
    private static final int MAX_CACHED_USERS = 100_000;
    private static final int THREADS = 8;
    private static final List<File> ACCOUNT_FILES =
            Stream.of("/etc/passwd", "/etc/shadow", "/etc/group").map(File::new).toList();

    /** One look-up. If the user was known before it and is missing from its result, the account has been removed. */
    private record CacheEntry(long at, long version, boolean wasKnown, Future<Optional<UnixUser>> answer) {
        boolean knows() {
            return wasKnown || (answer.succeeded() && answer.result().isPresent());
        }
    }

    private final String serverHost;
    private final LongSupplier clock;
    private final LongSupplier version;
    private final Function<String, Future<Optional<UnixUser>>> source;
    private final Map<String, CacheEntry> cache = new HashMap<>();

    UserDirectory(
            String serverHost,
            LongSupplier clock,
            LongSupplier version,
            Function<String, Future<Optional<UnixUser>>> source) {
        this.serverHost = serverHost;
        this.clock = clock;
        this.version = version;
        this.source = source;
    }

    public static UserDirectory ofThisHost(Context loop, String name, LongSupplier clock) {
        Executor threads = DaemonThreadPools.create(THREADS, "users");
        return new UserDirectory(
                name,
                clock,
                () -> ACCOUNT_FILES.stream().mapToLong(File::lastModified).sum(),
                user -> {
                    Promise<Optional<UnixUser>> found = Promise.promise();
                    threads.execute(() -> {
                        Future<Optional<UnixUser>> answer =
                                Future.succeededFuture().map(begun -> UnixUser.lookUp(user));
                        loop.runOnContext(back -> found.handle(answer));
                    });
                    return found.future();
                });
    }

    /**
     * Returns the owner of a token with their current groups. Fails if the account is locked or gone.
     *
     * @param isShortLived whether the token expires with a job's run, or within {@link #MAX_UNCHECKED_TOKEN_SECONDS} of its creation
     */
    public Future<AuthenticatedCaller> verifyAccount(AuthenticatedCaller owner, boolean isShortLived) {
        CacheEntry entry = entryOf(owner.user());
        return entry.answer().map(found -> {
            if (found.isPresent()) {
                return withCurrentGroups(owner, found.get());
            }
            if (entry.wasKnown() || owner.host().equalsIgnoreCase(serverHost)) {
                throw ErrorCode.BAD_CREDENTIAL.because("the server's host has no account " + owner.user());
            }
            if (!isShortLived) {
                throw ErrorCode.BAD_CREDENTIAL.because("the server's host does not know " + owner.user()
                        + ", so a token of theirs may last a day at most");
            }
            return owner;
        });
    }

    public Future<Boolean> hasAccount(String user) {
        return entryOf(user).answer().map(Optional::isPresent);
    }

    Future<Optional<String>> uidOf(String user) {
        return entryOf(user).answer().map(found -> found.map(UnixUser::uid));
    }

    /**
     * Newly gained groups count too, because an access list can deny a group. The token's first group stays first if
     * the user is still in it.
     */
    private static AuthenticatedCaller withCurrentGroups(AuthenticatedCaller owner, UnixUser user) {
        if (user.lockReason() != null) {
            throw ErrorCode.BAD_CREDENTIAL.because("the account " + owner.user() + " is locked: " + user.lockReason());
        }
        return owner.withGroups(
                Stream.concat(owner.groups().stream().limit(1).filter(user.groups()::contains), user.groups().stream())
                        .distinct()
                        .toList());
    }

    private CacheEntry entryOf(String user) {
        long now = clock.getAsLong();
        long files = version.getAsLong();
        CacheEntry last = cache.get(user);
        if (last != null
                && last.version() == files
                && (!last.answer().isComplete() || (now >= last.at() && now - last.at() < CACHE_TTL_SECONDS))) {
            return last;
        }
        if (cache.size() >= MAX_CACHED_USERS) {
            cache.clear();
        }
        CacheEntry fresh = new CacheEntry(now, files, last != null && last.knows(), source.apply(user));
        cache.put(user, fresh);
        return fresh;
    }
}
