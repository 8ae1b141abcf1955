package org.partita.server.machine.config;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Site;

/** Who may change what: a caller's role in the cluster, widened by the partitions that name them as managers. */
public final class Authority {
    /** The first two run programs as the daemon, and the third can exempt jobs from the server's resources_available. */
    private static final Set<Attribute<?>> REACHES_FURTHER =
            Set.of(PolicyAttributes.SERVER_DYN_RES, PolicyAttributes.SERVER_DYN_RES_ALARM, PolicyAttributes.RESOURCES);

    private final ClusterState state;
    private final Role role;
    private final Set<String> partitions;

    Authority(ClusterState state, Site site, Caller caller) {
        this.state = state;
        role = site.role(state.server(), caller);
        partitions = state.all(Kind.PARTITION).stream()
                .filter(partition -> caller.isAmong(partition.settings().list(Partition.MANAGERS)))
                .map(Configured::name)
                .collect(Collectors.toSet());
    }

    /** The server's managers may, and so may whoever manages all of the scheduler's partitions. */
    public static boolean mayChangePolicy(ClusterState state, Site site, Caller caller, Sched sched) {
        Authority authority = new Authority(state, site, caller);
        return authority.role.covers(Role.MANAGER) || authority.manages(sched);
    }

    /** Anyone may read every kind of object but hooks. */
    public static void requireReads(Role role, Kind kind) {
        if (!reads(role, kind)) {
            throw ErrorCode.UNAUTHORIZED.because("hooks are for the server's managers");
        }
    }

    public static boolean reads(Role role, Kind kind) {
        return kind != Kind.HOOK || role.covers(Role.MANAGER);
    }

    /** Refuses what the caller may do to no object of a kind, before any is looked up. */
    void require(Configure.Verb verb, Kind kind) {
        requireReads(role, kind);
        boolean delegated =
                kind == Kind.QUEUE || (verb == Configure.Verb.CHANGE && (kind == Kind.SCHED || kind == Kind.PARTITION));
        if (!hasRoleFor(verb) && (partitions.isEmpty() || !delegated)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
    }

    /** Takes the object as it is, or as it would be created. */
    void require(Configure.Verb verb, Configured object) {
        if (hasRoleFor(verb)) {
            return;
        }
        if (!manages(object)) {
            throw ErrorCode.UNAUTHORIZED.because("you manage only what is wholly within partition "
                    + partitions.stream().sorted().collect(Collectors.joining(", ")));
        }
        if (verb == Configure.Verb.DELETE
                && state.server().settings().find(Server.DEFAULT_QUEUE).equals(Optional.of(object.name()))) {
            throw ErrorCode.UNAUTHORIZED.because(object.name() + " is the server's default_queue");
        }
    }

    /** A new object has no partition yet, so it is judged as a whole once it has its attributes. */
    boolean maySet(Configure.Verb verb, Configured object, Attribute<?> attribute) {
        return role.covers(attribute.setBy())
                || (Role.MANAGER.covers(attribute.setBy())
                        && (verb == Configure.Verb.CREATE || (manages(object) && isDelegated(object, attribute))));
    }

    private boolean hasRoleFor(Configure.Verb verb) {
        return role.covers(verb == Configure.Verb.CHANGE ? Role.OPERATOR : Role.MANAGER);
    }

    private boolean manages(Configured object) {
        if (object instanceof Sched sched) {
            return !sched.partitions().isEmpty() && partitions.containsAll(sched.partitions());
        }
        return object instanceof Queue queue
                ? partitions.contains(queue.partition())
                : object instanceof Partition && partitions.contains(object.name());
    }

    private static boolean isDelegated(Configured object, Attribute<?> attribute) {
        if (object instanceof Sched) {
            return Sched.OF_PARTITIONS.contains(attribute)
                    || (PolicyAttributes.TABLE.find(attribute.name()).isPresent()
                            && !REACHES_FURTHER.contains(attribute));
        }
        return !attribute.equals(object instanceof Queue ? Queue.PARTITION : Partition.MANAGERS);
    }
}
