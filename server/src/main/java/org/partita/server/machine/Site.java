package org.partita.server.machine;

import java.nio.file.Path;
import java.time.ZoneId;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.ClusterState;

/**
 * Where the server runs and as whom, which decides who may do what.
 *
 * @param home the directory that holds schedulers' default directories
 * @param zone that of its calendar
 * @param heapBytes the most heap that it may have
 */
public record Site(String user, String host, Path home, ZoneId zone, long heapBytes) {
    private static final String ROOT = "root";

    /** With this process's heap. */
    public Site(String user, String host, Path home, ZoneId zone) {
        this(user, host, home, zone, Runtime.getRuntime().maxMemory());
    }

    public Role role(Server server, Caller caller) {
        if (administersHost(caller) || caller.isAmong(server.settings().list(Server.MANAGERS))) {
            return Role.MANAGER;
        }
        return caller.isAmong(server.settings().list(Server.OPERATORS)) ? Role.OPERATOR : Role.USER;
    }

    /** Applies the server's access lists, which never shut out those who could not otherwise mend them. */
    public void admit(Server server, Caller caller) {
        if (!administersHost(caller)) {
            Gate.require(Gate.GENERAL, server.settings(), "the server", caller.asOwner());
        }
    }

    /** For a change asked from a joined host. A job of root's could do as it likes on every other host. */
    public void requireTrustedIfRoot(ClusterState state, Caller caller) {
        if (caller.user().equals(ROOT)
                && role(state.server(), caller) == Role.USER
                && caller.jobIn(state).isEmpty()) {
            throw ErrorCode.UNAUTHORIZED.because("root may only look from " + caller.host()
                    + ", unless the server's managers or operators list " + caller.text());
        }
    }

    /** Only root can become other users. */
    public void requireRunsJobsOf(Caller caller) {
        if (!isRunByRoot() && !user.equals(caller.user())) {
            throw ErrorCode.BAD_USER.because("this cluster runs only the jobs of " + user);
        }
    }

    public boolean isRunByRoot() {
        return user.equals(ROOT);
    }

    /** Whether they could do as they like on this host anyway. */
    public boolean administersHost(Caller caller) {
        return !caller.ordinary()
                && (caller.user().equals(user) || caller.user().equals(ROOT))
                && caller.host().equalsIgnoreCase(host);
    }
}
