package org.partita.server.machine.config;

import java.util.List;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Partition;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Step;

/** A partition lasts at least as long as anything names it. */
final class PartitionRules implements Rules<Partition> {
    static void checkName(String name) {
        if (name.equalsIgnoreCase(Partition.DEFAULT)) {
            throw ErrorCode.DEFAULT_PARTITION.refusal();
        }
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw ErrorCode.BAD_VALUE.because("a partition's name is up to 64 letters, digits and _.-");
        }
    }

    @Override
    public Class<Partition> type() {
        return Partition.class;
    }

    @Override
    public Partition create(Step step, String name) {
        checkName(name);
        if (step.state().find(Kind.PARTITION, name).isPresent()) {
            throw ErrorCode.PARTITION_EXISTS.refusal();
        }
        return new Partition(name, Settings.NONE);
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_PARTITION.refusal();
    }

    @Override
    public List<String> check(Step step, Partition before, Partition after) {
        ServerRules.checkPeople(after.settings().list(Partition.MANAGERS));
        return List.of();
    }

    @Override
    public List<String> prepareDelete(Step step, Partition partition, String actor) {
        ClusterState state = step.state();
        String name = partition.name();
        if (state.hasNodes(name)
                || state.schedOf(name).filter(sched -> !sched.isDeputy()).isPresent()
                || !state.loans().nodesLentBy(name).isEmpty()
                || state.queues().anyMatch(queue -> queue.partition().equals(name))) {
            throw ErrorCode.OBJECT_BUSY.because("a queue, a node or a scheduler names it");
        }
        return List.of();
    }
}
