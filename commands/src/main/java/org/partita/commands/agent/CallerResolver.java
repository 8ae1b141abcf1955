package org.partita.commands.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.commands.invocation.CommandCaller;
import org.partita.core.home.ThisHost;

/**
 * Looks up a caller's groups, and caches them because each lookup starts a process. The login group comes first, since
 * jobs run in it, even when newgrp has made the kernel report another group.
 */
public final class CallerResolver {
    static final Duration CACHE_TTL = Duration.ofSeconds(30);
    private static final int MAX_CACHED_USERS = 4096;

    private record CachedGroups(List<String> names, Instant expiresAt) {}

    private final String host;
    private final Function<String, List<String>> groupLookup;
    private final InstantSource clock;
    private final Map<String, CachedGroups> cache = new ConcurrentHashMap<>();

    CallerResolver(String host, Function<String, List<String>> groupLookup, InstantSource clock) {
        this.host = host;
        this.groupLookup = groupLookup;
        this.clock = clock;
    }

    /** The user who runs this process. */
    public static CommandCaller self() {
        String user = System.getProperty("user.name");
        return new CommandCaller(user, groupsOf(user), ThisHost.name());
    }

    CommandCaller resolve(String user, String group) {
        CachedGroups groups = cache.get(user);
        if (groups == null || clock.instant().isAfter(groups.expiresAt())) {
            if (cache.size() >= MAX_CACHED_USERS) {
                cache.clear();
            }
            groups = new CachedGroups(groupLookup.apply(user), clock.instant().plus(CACHE_TTL));
            cache.put(user, groups);
        }
        return new CommandCaller(
                user,
                Stream.concat(groups.names().stream(), Stream.of(group))
                        .distinct()
                        .toList(),
                host);
    }

    /** Returns no groups for a user whom the system does not know. */
    static List<String> groupsOf(String user) {
        ProcessBuilder id = new ProcessBuilder("id", "-Gnz", "--", user).redirectError(ProcessBuilder.Redirect.DISCARD);
        try (InputStream names = id.start().getInputStream()) {
            return Stream.of(new String(names.readAllBytes(), UTF_8).split("\0"))
                    .filter(name -> !name.isEmpty())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
