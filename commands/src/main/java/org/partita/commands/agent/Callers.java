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
import org.partita.commands.invocation.Caller;
import org.partita.core.home.ThisHost;

/** Finds a user's groups. The login group comes first, as the one that jobs run in, also when newgrp has made the kernel report another.
 * Finding them takes a process, so they are kept. */
public final class Callers {
    static final Duration KEPT = Duration.ofSeconds(30);
    private static final int MOST_USERS = 4096;

    private record Groups(List<String> names, Instant until) {}

    private final String host;
    private final Function<String, List<String>> directory;
    private final InstantSource clock;
    private final Map<String, Groups> known = new ConcurrentHashMap<>();

    Callers(String host, Function<String, List<String>> directory, InstantSource clock) {
        this.host = host;
        this.directory = directory;
        this.clock = clock;
    }

    /** The user who runs this process. */
    public static Caller self() {
        String user = System.getProperty("user.name");
        return new Caller(user, groupsOf(user), ThisHost.name());
    }

    Caller of(String user, String group) {
        Groups groups = known.get(user);
        if (groups == null || clock.instant().isAfter(groups.until())) {
            if (known.size() >= MOST_USERS) {
                known.clear();
            }
            groups = new Groups(directory.apply(user), clock.instant().plus(KEPT));
            known.put(user, groups);
        }
        return new Caller(
                user,
                Stream.concat(groups.names().stream(), Stream.of(group))
                        .distinct()
                        .toList(),
                host);
    }

    /** A user whom the system does not know has none. */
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
