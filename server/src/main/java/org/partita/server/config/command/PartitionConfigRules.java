package org.partita.server.config.command;

import java.util.List;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.Transaction;

/** Validates partitions. A partition cannot be deleted while anything refers to it. */
final class PartitionConfigRules implements ConfigRules<Partition> {
    static void checkName(String name) {
        if (name.equalsIgnoreCase(Partition.DEFAULT)) {
            throw ErrorCode.DEFAULT_PARTITION.refusal();
        }
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw ErrorCode.BAD_VALUE.because("a partition's name is up to 64 letters, digits and _.-");
        }
    }

    @Override
    public Partition create(Transaction transaction, String name) {
        checkName(name);
        if (transaction.state().find(ObjectKind.PARTITION, name).isPresent()) {
            throw ErrorCode.PARTITION_EXISTS.refusal();
        }
        return new Partition(name, Settings.NONE);
    }

    @Override
    public List<String> check(Transaction transaction, Partition before, Partition after) {
        ServerConfigRules.checkUserAtHostEntries(after.settings().list(Partition.MANAGERS));
        return List.of();
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, Partition partition, Actor actor) {
        ClusterState state = transaction.state();
        String name = partition.name();
        if (state.hasNodes(name)
                || state.schedOf(name).filter(sched -> !sched.isAutomatic()).isPresent()
                || !state.loans().nodesLentBy(name).isEmpty()
                || state.queues().anyMatch(queue -> queue.partition().equals(name))) {
            throw ErrorCode.OBJECT_BUSY.because("a queue, a node or a scheduler names it");
        }
        return List.of();
    }
}
