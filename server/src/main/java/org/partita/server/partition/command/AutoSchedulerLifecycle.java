package org.partita.server.partition.command;

import java.util.Collection;
import java.util.List;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.SchedulerRole;
import org.partita.core.policy.SchedPrivImport;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Creates, updates and removes automatic schedulers. Each has a copy of the default scheduler's settings and charges
 * its fairshare tree, so nothing is lost when one is removed. Their names contain a dot, which the name of an admin's
 * scheduler cannot.
 */
public final class AutoSchedulerLifecycle {
    private AutoSchedulerLifecycle() {}

    /** Creates an automatic scheduler for a partition, unless it has a scheduler by now. */
    public static void createForPartition(Transaction transaction, String partition) {
        ClusterState state = transaction.state();
        if (state.server().automationSettings().isAutoSchedEnabled()
                && state.find(ObjectKind.PARTITION, partition).isPresent()
                && state.schedOf(partition).isEmpty()) {
            Settings own = Settings.NONE.with(Sched.PARTITIONS, new TextList(List.of(partition)));
            FairshareHandover.transferTo(
                    transaction, create(transaction, "auto." + partition, own, new SchedulerRole.AutoForPartition()));
        }
    }

    /**
     * Moves queues from the default scheduler to a new automatic one, if the default scheduler still serves them all.
     */
    public static void createForQueues(Transaction transaction, List<String> queues) {
        ClusterState state = transaction.state();
        if (canSplit(state)
                && queues.stream()
                        .allMatch(name -> state.queue(name)
                                .filter(state.defaultSched()::serves)
                                .isPresent())) {
            create(transaction, "split." + queues.get(0), Settings.NONE, new SchedulerRole.AutoForQueues(queues));
            reconcile(transaction);
        }
    }

    public static void removeAll(Transaction transaction, Collection<String> names) {
        names.forEach(name -> transaction.state().sched(name).ifPresent(sched -> remove(transaction, sched)));
        reconcile(transaction);
    }

    public static boolean canSplit(ClusterState state) {
        return state.server().automationSettings().isAutoSchedEnabled()
                && QueueOverlap.sharedConstraint(state).isEmpty();
    }

    /**
     * Updates the automatic schedulers to match the configuration. Call it in the same commit as a configuration
     * change.
     */
    public static void reconcile(Transaction transaction) {
        ClusterState state = transaction.state();
        for (Sched autoSched : state.scheds().filter(Sched::isAutomatic).toList()) {
            Sched updated = withDefaultSettings(state, autoSched);
            if (!isStillNeeded(state, autoSched)) {
                remove(transaction, autoSched);
            } else if (!updated.equals(autoSched)) {
                transaction.put(updated, ChangeAction.CHANGED, Actor.SERVER);
            }
        }
        SchedulerRole defaultRole = new SchedulerRole.Regular(state.scheds()
                .flatMap(sched -> sched.splitQueues().stream())
                .sorted()
                .toList());
        if (!defaultRole.equals(state.defaultSched().duty())) {
            transaction.put(state.defaultSched().with(defaultRole), ChangeAction.CHANGED, Actor.SERVER);
        }
    }

    private static Sched create(Transaction transaction, String name, Settings own, SchedulerRole role) {
        Sched sched = withDefaultSettings(transaction.state(), new Sched(name, own, SchedPrivImport.NONE, role));
        transaction.put(sched, ChangeAction.CREATED, Actor.SERVER);
        return sched;
    }

    private static void remove(Transaction transaction, Sched sched) {
        transaction.change(new Change.RemoveObject(ObjectKind.SCHED, sched.name()), ChangeAction.DELETED, Actor.SERVER);
    }

    private static Sched withDefaultSettings(ClusterState state, Sched sched) {
        Settings copy = state.defaultSched().settings().without(Sched.HOST).without(Sched.COMMENT);
        Value partitions = sched.settings().value(Sched.PARTITIONS);
        return sched.with(partitions == null ? copy : copy.with(Sched.PARTITIONS, partitions));
    }

    private static boolean isStillNeeded(ClusterState state, Sched sched) {
        if (sched.duty() instanceof SchedulerRole.AutoForQueues split) {
            return canSplit(state)
                    && split.queues().stream()
                            .allMatch(name ->
                                    state.queue(name).filter(sched::serves).isPresent());
        }
        String partition = sched.partitions().get(0);
        return state.server().automationSettings().isAutoSchedEnabled()
                && state.find(ObjectKind.PARTITION, partition).isPresent()
                && state.scheds()
                        .noneMatch(other ->
                                !other.isAutomatic() && other.partitions().contains(partition));
    }
}
