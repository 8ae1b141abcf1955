package org.partita.server.security;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.server.os.CleanProcessBuilders;
import org.partita.server.os.ProgramResult;

/**
 * A user's current account on the server's host.
 *
 * @param groups the primary group comes first
 * @param lockReason why the user may not log in, or null if they may
 */
public record UnixUser(
        String uid, List<String> groups, @Nullable String lockReason) {
    private static final long FIRST_PERSONAL_UID = 1000;
    private static final long NOBODY = 65_534;
    private static final int NOT_FOUND = 2;

    /** Prints the user's passwd line, shadow line and groups. Only root gets the shadow line. */
    private static final String LOOKUP_SCRIPT = """
            exec 2>/dev/null
            getent -- passwd "$1" || exit
            getent -- shadow "$1" || echo
            id -Gnz -- "$1" || :
            """;

    /** Blocks for up to five seconds, since a directory service may be asked. */
    public static Optional<UnixUser> lookUp(String name) {
        ProgramResult found = ProgramResult.run(
                CleanProcessBuilders.of(List.of("timeout", "-s", "KILL", "5", "sh", "-c", LOOKUP_SCRIPT, "sh", name)));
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
        // getent and id both treat a number as a uid, and would then describe a user with another name.
        return groups.isEmpty() || (name.matches("\\+?\\d+") && !lines[0].startsWith(name + ":"))
                ? Optional.empty()
                : Optional.of(new UnixUser(
                        (lines[0] + "::").split(":", -1)[2],
                        groups,
                        lockReasonOf(
                                lines[0],
                                lines[1],
                                LocalDate.now(ZoneOffset.UTC).toEpochDay())));
    }

    /**
     * Returns why an account is locked, from its lines of passwd(5) and shadow(5), or null. A bare ! is not a lock,
     * because useradd writes it and usermod -L leaves it unchanged. Two common defaults are not locks either: root's
     * locked password, and a system account's nologin shell.
     */
    static @Nullable String lockReasonOf(String passwd, String shadow, long today) {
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
