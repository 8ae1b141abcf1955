package org.partita.server.os;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** A Unix user, with the primary group. */
public record OsAccount(String name, int uid, int gid) {
    private static final Path SELF = Path.of("/proc/self");

    public static OsAccount current() {
        return ownerOf(SELF);
    }

    public static OsAccount ownerOf(Path file) {
        Map<String, Object> ids = Uncheck.get(() -> Files.readAttributes(file, "unix:uid,gid"));
        String name = Uncheck.get(() -> Files.getOwner(file)).getName();
        return new OsAccount(name, (int) requireNonNull(ids.get("uid")), (int) requireNonNull(ids.get("gid")));
    }

    public static Optional<OsAccount> named(String name) {
        ProgramResult entry = ProgramResult.run(new ProcessBuilder("getent", "passwd", name));
        if (!entry.succeeded()) {
            return Optional.empty();
        }
        String[] fields = entry.output().split(":", -1);
        return Optional.of(new OsAccount(name, Integer.parseInt(fields[2]), Integer.parseInt(fields[3])));
    }

    public boolean isRoot() {
        return uid == 0;
    }

    /** Wraps a command so that it runs as this user. Only root can run it for another user. */
    public List<String> commandAsUser(List<String> command) {
        if (uid == current().uid()) {
            return command;
        }
        return Stream.concat(
                        Stream.of("setpriv", "--reuid=" + uid, "--regid=" + gid, "--clear-groups", "--no-new-privs"),
                        command.stream())
                .toList();
    }

    public void chown(Path file) throws IOException {
        Files.setAttribute(file, "unix:uid", uid);
        Files.setAttribute(file, "unix:gid", gid);
    }
}
