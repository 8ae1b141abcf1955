package org.partita.server.security;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.server.process.Finished;
import org.partita.server.process.Programs;

/**
 * A user as the server's host has them now.
 *
 * @param groups primary first
 * @param lock why they may not log in, if they may not
 */
public record UnixUser(
        String uid, List<String> groups, @Nullable String lock) {
    private static final long FIRST_PERSONAL_UID = 1000;
    private static final long NOBODY = 65_534;
    private static final int NOT_FOUND = 2;

    /** Prints the user's line of passwd, that of shadow, and their groups. Only root gets the second. */
    private static final String LOOKUP = """
            exec 2>/dev/null
            getent -- passwd "$1" || exit
            getent -- shadow "$1" || echo
            id -Gnz -- "$1" || :
            """;

    /** Blocks for up to five seconds, since a directory service may be asked. */
    public static Optional<UnixUser> lookUp(String name) {
        Finished found =
                Finished.run(Programs.clean(List.of("timeout", "-s", "KILL", "5", "sh", "-c", LOOKUP, "sh", name)));
        if (found.status() == NOT_FOUND) {
            return Optional.empty();
        }
        String[] lines = found.output().split("\n", 3);
        if (!found.succeeded() || lines.length < 3) {
            throw ErrorCode.UNAVAILABLE.because("the server's host cannot look up user " + name + " at present");
        }
        List<String> groups = Stream.of(lines[2].split("\0"))
                .filter(group -> !group.isEmpty())
                .toList();
        // Both programs take a number for a uid, whose user has another name.
        return groups.isEmpty() || (name.matches("\\+?\\d+") && !lines[0].startsWith(name + ":"))
                ? Optional.empty()
                : Optional.of(new UnixUser(
                        (lines[0] + "::").split(":", -1)[2],
                        groups,
                        lockOf(lines[0], lines[1], LocalDate.now(ZoneOffset.UTC).toEpochDay())));
    }

    /**
     * Reads lines of passwd(5) and shadow(5). A bare ! is no lock, since useradd writes it and usermod -L leaves it as it is. Nor is
     * what many systems have from the start: root's locked password, and a system account's nologin.
     */
    static @Nullable String lockOf(String passwd, String shadow, long today) {
        String[] account = (passwd + "::::::").split(":", -1);
        String[] aging = (shadow + "::::::::").split(":", -1);
        long uid = number(account[2]);
        long changed = number(aging[2]);
        long lifetime = number(aging[4]);
        long inactivity = number(aging[6]);
        long expiry = number(aging[7]);
        if (expiry >= 0 && today >= expiry) {
            return "it has expired";
        }
        if (changed > 0 && lifetime >= 0 && inactivity >= 0 && today > changed + lifetime + inactivity) {
            return "its password has been out of date for too long";
        }
        // usermod -L turns * into !*. systemd's tools write that too, for accounts that are not locked, but with no
        // password ages.
        if (uid != 0 && (aging[1].matches("!+[^!*].*") || (aging[1].matches("!+\\*.*") && lifetime >= 0))) {
            return "its password is locked";
        }
        return uid >= FIRST_PERSONAL_UID && uid != NOBODY && account[6].matches(".*/(nologin|false)")
                ? "its shell is " + account[6]
                : null;
    }

    private static long number(String field) {
        return field.matches("\\d{1,12}") ? Long.parseLong(field) : -1;
    }
}
