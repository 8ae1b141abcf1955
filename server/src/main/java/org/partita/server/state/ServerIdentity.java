package org.partita.server.state;

import java.nio.file.Path;
import java.time.ZoneId;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.ClusterState;

/**
 * The user and host that the server runs as, which determine callers' permissions.
 *
 * @param home the directory that holds the schedulers' default directories
 * @param zone the time zone of the server's calendar
 * @param heapBytes the server's maximum heap size
 */
public record ServerIdentity(String user, String host, Path home, ZoneId zone, long heapBytes) {
    private static final String ROOT = "root";

    /** Uses this process's maximum heap size. */
    public ServerIdentity(String user, String host, Path home, ZoneId zone) {
        this(user, host, home, zone, Runtime.getRuntime().maxMemory());
    }

    public Role roleOf(Server server, AuthenticatedCaller caller) {
        if (isHostAdministrator(caller) || caller.isListedIn(server.settings().list(Server.MANAGERS))) {
            return Role.MANAGER;
        }
        return caller.isListedIn(server.settings().list(Server.OPERATORS)) ? Role.OPERATOR : Role.USER;
    }

    /**
     * Applies the server's access lists. The host's administrator always passes, so that a bad list can be corrected.
     */
    public void requireServerAccess(Server server, AuthenticatedCaller caller) {
        if (!isHostAdministrator(caller)) {
            AclKind.requireAdmitted(AclKind.GENERAL, server.settings(), "the server", caller.asOwner());
        }
    }

    /**
     * Checks a change requested from a joined host. Root there is refused unless it is a listed manager or operator or
     * calls from inside a job, because a job owned by root could do anything on every other host.
     */
    public void requireTrustedIfRoot(ClusterState state, AuthenticatedCaller caller) {
        if (caller.user().equals(ROOT)
                && roleOf(state.server(), caller) == Role.USER
                && caller.enclosingJob(state).isEmpty()) {
            throw ErrorCode.UNAUTHORIZED.because("root may only look from " + caller.host()
                    + ", unless the server's managers or operators list " + caller.text());
        }
    }

    /** Only a server started by root can run jobs as other users. */
    public void requireCanRunJobsOf(AuthenticatedCaller caller) {
        if (!isRunByRoot() && !user.equals(caller.user())) {
            throw ErrorCode.BAD_USER.because("this cluster runs only the jobs of " + user);
        }
    }

    public boolean isRunByRoot() {
        return user.equals(ROOT);
    }

    /**
     * Whether the caller is root or the server's own user on the server's host, and so has full control there anyway.
     */
    public boolean isHostAdministrator(AuthenticatedCaller caller) {
        return !caller.isUnprivileged()
                && (caller.user().equals(user) || caller.user().equals(ROOT))
                && caller.host().equalsIgnoreCase(host);
    }
}
