package org.partita.server.machine.auto;

import java.util.Collection;
import java.util.List;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Duty;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.policy.LastImport;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * The schedulers that the server makes. Each has a copy of the default scheduler's settings and charges its tree, so
 * nothing is lost when one goes. Their names hold a dot, which an admin's cannot.
 */
public final class Deputies {
    private Deputies() {}

    /** Gives a partition a scheduler, unless it has one by now. */
    public static void standIn(Step step, String partition) {
        ClusterState state = step.state();
        if (state.server().automation().startsSchedulers()
                && state.find(Kind.PARTITION, partition).isPresent()
                && state.schedOf(partition).isEmpty()) {
            Settings own = Settings.NONE.with(Sched.PARTITIONS, new TextList(List.of(partition)));
            Handover.follow(step, appoint(step, "auto." + partition, own, new Duty.StandIn()));
        }
    }

    /** Takes queues from the default scheduler, if it still has them all. */
    public static void split(Step step, List<String> queues) {
        ClusterState state = step.state();
        if (maySplit(state)
                && queues.stream()
                        .allMatch(name -> state.queue(name)
                                .filter(state.defaultSched()::serves)
                                .isPresent())) {
            appoint(step, "split." + queues.get(0), Settings.NONE, new Duty.Split(queues));
            align(step);
        }
    }

    public static void dismiss(Step step, Collection<String> names) {
        names.forEach(name -> step.state().sched(name).ifPresent(deputy -> remove(step, deputy)));
        align(step);
    }

    public static boolean maySplit(ClusterState state) {
        return state.server().automation().startsSchedulers()
                && Rivalry.commonGround(state).isEmpty();
    }

    /** Brings the deputies into line with the configuration, in the same commit as a change to it. */
    public static void align(Step step) {
        ClusterState state = step.state();
        for (Sched deputy : state.scheds().filter(Sched::isDeputy).toList()) {
            Sched aligned = following(state, deputy);
            if (!hasPost(state, deputy)) {
                remove(step, deputy);
            } else if (!aligned.equals(deputy)) {
                step.put(aligned, Action.CHANGED, Entry.SERVER);
            }
        }
        Duty rest = new Duty.Principal(state.scheds()
                .flatMap(sched -> sched.splitQueues().stream())
                .sorted()
                .toList());
        if (!rest.equals(state.defaultSched().duty())) {
            step.put(state.defaultSched().with(rest), Action.CHANGED, Entry.SERVER);
        }
    }

    private static Sched appoint(Step step, String name, Settings own, Duty duty) {
        Sched deputy = following(step.state(), new Sched(name, own, LastImport.NONE, duty));
        step.put(deputy, Action.CREATED, Entry.SERVER);
        return deputy;
    }

    private static void remove(Step step, Sched deputy) {
        step.change(new Change.Remove(Kind.SCHED, deputy.name()), Action.DELETED, Entry.SERVER);
    }

    private static Sched following(ClusterState state, Sched deputy) {
        Settings copy = state.defaultSched().settings().without(Sched.HOST).without(Sched.COMMENT);
        Value partitions = deputy.settings().value(Sched.PARTITIONS);
        return deputy.with(partitions == null ? copy : copy.with(Sched.PARTITIONS, partitions));
    }

    private static boolean hasPost(ClusterState state, Sched deputy) {
        if (deputy.duty() instanceof Duty.Split split) {
            return maySplit(state)
                    && split.queues().stream()
                            .allMatch(name ->
                                    state.queue(name).filter(deputy::serves).isPresent());
        }
        String partition = deputy.partitions().get(0);
        return state.server().automation().startsSchedulers()
                && state.find(Kind.PARTITION, partition).isPresent()
                && state.scheds()
                        .noneMatch(
                                other -> !other.isDeputy() && other.partitions().contains(partition));
    }
}
