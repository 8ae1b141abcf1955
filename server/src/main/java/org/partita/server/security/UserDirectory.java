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
import org.partita.core.process.Threads;
import org.partita.server.machine.Caller;

/**
 * Holds a token to what its user has now. A look-up runs on a thread of its own, and its answer is kept for a few seconds,
 * or until the host's own account files change. It belongs to the writer's thread.
 */
public final class UserDirectory {
    /** Nothing can be checked for a user whom only another host knows, so its word holds for about as long as a login. */
    public static final long UNCHECKED_SECONDS = Duration.ofDays(1).toSeconds();

    static final long KEPT_SECONDS = 10;
    private static final int MOST_USERS = 100_000;
    private static final int THREADS = 8;
    private static final List<File> FILES =
            Stream.of("/etc/passwd", "/etc/shadow", "/etc/group").map(File::new).toList();

    /** One look-up. A user who was known before it and is not in its answer has been removed. */
    private record Entry(long at, long version, boolean wasKnown, Future<Optional<UnixUser>> answer) {
        boolean knows() {
            return wasKnown || (answer.succeeded() && answer.result().isPresent());
        }
    }

    private final String serverHost;
    private final LongSupplier clock;
    private final LongSupplier version;
    private final Function<String, Future<Optional<UnixUser>>> source;
    private final Map<String, Entry> entries = new HashMap<>();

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
        Executor threads = Threads.atMost(THREADS, "users");
        return new UserDirectory(
                name, clock, () -> FILES.stream().mapToLong(File::lastModified).sum(), user -> {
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
     * The owner of a token, with the groups that they have now. It fails if their account is locked or gone.
     *
     * @param isBrief whether the token ends with a job's run, or within {@link #UNCHECKED_SECONDS} of being made
     */
    public Future<Caller> current(Caller owner, boolean isBrief) {
        Entry entry = entryOf(owner.user());
        return entry.answer().map(found -> {
            if (found.isPresent()) {
                return regrouped(owner, found.get());
            }
            if (entry.wasKnown() || owner.host().equalsIgnoreCase(serverHost)) {
                throw ErrorCode.BAD_CREDENTIAL.because("the server's host has no account " + owner.user());
            }
            if (!isBrief) {
                throw ErrorCode.BAD_CREDENTIAL.because("the server's host does not know " + owner.user()
                        + ", so a token of theirs may last a day at most");
            }
            return owner;
        });
    }

    public Future<Boolean> knows(String user) {
        return entryOf(user).answer().map(Optional::isPresent);
    }

    Future<Optional<String>> uidOf(String user) {
        return entryOf(user).answer().map(found -> found.map(UnixUser::uid));
    }

    /** Groups that were gained count too, since an access list can refuse a group. The first stays first if it is still theirs. */
    private static Caller regrouped(Caller owner, UnixUser user) {
        if (user.lock() != null) {
            throw ErrorCode.BAD_CREDENTIAL.because("the account " + owner.user() + " is locked: " + user.lock());
        }
        return owner.inGroups(
                Stream.concat(owner.groups().stream().limit(1).filter(user.groups()::contains), user.groups().stream())
                        .distinct()
                        .toList());
    }

    private Entry entryOf(String user) {
        long now = clock.getAsLong();
        long files = version.getAsLong();
        Entry last = entries.get(user);
        if (last != null
                && last.version() == files
                && (!last.answer().isComplete() || (now >= last.at() && now - last.at() < KEPT_SECONDS))) {
            return last;
        }
        if (entries.size() >= MOST_USERS) {
            entries.clear();
        }
        Entry fresh = new Entry(now, files, last != null && last.knows(), source.apply(user));
        entries.put(user, fresh);
        return fresh;
    }
}
