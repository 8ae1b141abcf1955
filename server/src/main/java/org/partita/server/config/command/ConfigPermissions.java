package org.partita.server.config.command;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.ClusterState;
import org.partita.server.config.command.ConfigureObject.Verb;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ServerIdentity;

/**
 * Decides which configuration a caller may change. That follows from their role in the cluster and from the partitions
 * that list them as managers.
 */
public final class ConfigPermissions {
    /**
     * A partition's managers may not set these. The first two run programs as the daemon's user, and the third can
     * exempt jobs from the server's resources_available.
     */
    private static final Set<Attribute<?>> NON_DELEGABLE_POLICY =
            Set.of(PolicyAttributes.SERVER_DYN_RES, PolicyAttributes.SERVER_DYN_RES_ALARM, PolicyAttributes.RESOURCES);

    private final ClusterState state;
    private final Role role;
    private final Set<String> managedPartitions;

    ConfigPermissions(ClusterState state, ServerIdentity identity, AuthenticatedCaller caller) {
        this.state = state;
        role = identity.roleOf(state.server(), caller);
        managedPartitions = state.all(ObjectKind.PARTITION).stream()
                .filter(partition -> caller.isListedIn(partition.settings().list(Partition.MANAGERS)))
                .map(ConfigObject::name)
                .collect(Collectors.toSet());
    }

    /**
     * A scheduler's policy may be changed by the server's managers, and by anyone who manages all of that scheduler's
     * partitions.
     */
    public static boolean canChangePolicy(
            ClusterState state, ServerIdentity identity, AuthenticatedCaller caller, Sched sched) {
        ConfigPermissions permissions = new ConfigPermissions(state, identity, caller);
        return permissions.role.isAtLeast(Role.MANAGER) || permissions.manages(sched);
    }

    /** Anyone may read every kind of object but hooks. */
    public static void requireCanRead(Role role, ObjectKind kind) {
        if (!canRead(role, kind)) {
            throw ErrorCode.UNAUTHORIZED.because("hooks are for the server's managers");
        }
    }

    public static boolean canRead(Role role, ObjectKind kind) {
        return kind != ObjectKind.HOOK || role.isAtLeast(Role.MANAGER);
    }

    /**
     * Refuses a verb that the caller may not use on any object of this kind. It is checked before the object is looked
     * up.
     */
    void require(Verb verb, ObjectKind kind) {
        requireCanRead(role, kind);
        boolean delegated = kind == ObjectKind.QUEUE
                || (verb == Verb.CHANGE && (kind == ObjectKind.SCHED || kind == ObjectKind.PARTITION));
        if (!hasRoleFor(verb) && (managedPartitions.isEmpty() || !delegated)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
    }

    /**
     * Refuses a verb that the caller may not use on this object. Pass the object as it is, or as it would be created.
     */
    void require(Verb verb, ConfigObject object) {
        if (hasRoleFor(verb)) {
            return;
        }
        if (!manages(object)) {
            throw ErrorCode.UNAUTHORIZED.because("you manage only what is wholly within partition "
                    + managedPartitions.stream().sorted().collect(Collectors.joining(", ")));
        }
        if (verb == Verb.DELETE
                && state.server().settings().find(Server.DEFAULT_QUEUE).equals(Optional.of(object.name()))) {
            throw ErrorCode.UNAUTHORIZED.because(object.name() + " is the server's default_queue");
        }
    }

    /**
     * A new object has no partition yet, so on creation its partition is checked later, once all its attributes are
     * set.
     */
    boolean canSet(Verb verb, ConfigObject object, Attribute<?> attribute) {
        return role.isAtLeast(attribute.setBy())
                || (Role.MANAGER.isAtLeast(attribute.setBy())
                        && (verb == Verb.CREATE || (manages(object) && isDelegated(object, attribute))));
    }

    private boolean hasRoleFor(Verb verb) {
        return role.isAtLeast(verb == Verb.CHANGE ? Role.OPERATOR : Role.MANAGER);
    }

    private boolean manages(ConfigObject object) {
        if (object instanceof Sched sched) {
            return !sched.partitions().isEmpty() && managedPartitions.containsAll(sched.partitions());
        }
        return object instanceof Queue queue
                ? managedPartitions.contains(queue.partition())
                : object instanceof Partition && managedPartitions.contains(object.name());
    }

    private static boolean isDelegated(ConfigObject object, Attribute<?> attribute) {
        if (object instanceof Sched) {
            return Sched.PARTITION_SCOPED_ATTRIBUTES.contains(attribute)
                    || (PolicyAttributes.TABLE.find(attribute.name()).isPresent()
                            && !NON_DELEGABLE_POLICY.contains(attribute));
        }
        return !attribute.equals(object instanceof Queue ? Queue.PARTITION : Partition.MANAGERS);
    }
}
