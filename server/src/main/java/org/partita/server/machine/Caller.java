package org.partita.server.machine;

import java.util.List;
import org.partita.core.access.Acl;
import org.partita.core.attribute.Role;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;

/**
 * Who sent a request.
 *
 * @param groups primary first
 */
public record Caller(String user, List<String> groups, String host) {
    public Caller {
        groups = List.copyOf(groups);
    }

    public String text() {
        return user + "@" + host;
    }

    /** A caller's role for one job, given the role that they have in the cluster. */
    public Role roleFor(Job job, Role inCluster) {
        return inCluster == Role.USER && job.spec().owner().user().equals(user) ? Role.OWNER : inCluster;
    }

    public Owner asOwner() {
        return new Owner(user, groups.isEmpty() ? List.of(user) : groups, host);
    }

    /** Whether a list of user@host, such as managers, names this caller. */
    public boolean isAmong(List<String> entries) {
        String prefix = user + "@";
        return entries.stream()
                .anyMatch(entry -> entry.startsWith(prefix) && Acl.covers(entry.substring(prefix.length()), host));
    }
}
