package org.partita.server.machine;

import java.nio.file.Path;
import java.util.List;
import org.partita.core.access.Acl;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Server;

/**
 * Where the server runs and as whom, which decides who may do what.
 *
 * @param home the directory that holds schedulers' default directories
 */
public record Site(String user, String host, Path home) {
    private static final String ROOT = "root";

    public Role role(Server server, Caller caller) {
        boolean administersHost = caller.user().equals(user) || caller.user().equals(ROOT);
        if ((administersHost && caller.host().equalsIgnoreCase(host))
                || lists(server.settings().list(Server.MANAGERS), caller)) {
            return Role.MANAGER;
        }
        return lists(server.settings().list(Server.OPERATORS), caller) ? Role.OPERATOR : Role.USER;
    }

    /** Only root can become other users. */
    public boolean runsJobsOf(Caller caller) {
        return user.equals(ROOT) || user.equals(caller.user());
    }

    private static boolean lists(List<String> entries, Caller caller) {
        String prefix = caller.user() + "@";
        return entries.stream()
                .anyMatch(entry ->
                        entry.startsWith(prefix) && Acl.covers(entry.substring(prefix.length()), caller.host()));
    }
}
