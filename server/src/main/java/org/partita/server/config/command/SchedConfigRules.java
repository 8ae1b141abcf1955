package org.partita.server.config.command;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.server.partition.command.FairshareHandover;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Validates schedulers. No two share a partition or a directory, and the default scheduler's partitions and directories
 * cannot be changed.
 */
final class SchedConfigRules implements ConfigRules<Sched> {
    private static final int MAX_NAME_LENGTH = 15;

    @Override
    public Sched create(Transaction transaction, String name) {
        if (name.isEmpty() || transaction.state().sched(name).isPresent()) {
            throw ErrorCode.SCHED_EXISTS.refusal();
        }
        if (name.length() > MAX_NAME_LENGTH) {
            throw ErrorCode.SCHED_NAME_TOO_LONG.because("at most " + MAX_NAME_LENGTH + " characters");
        }
        if (!name.matches("\\w[\\w-]*")) {
            throw ErrorCode.BAD_VALUE.because("a scheduler's name is made of letters, digits, - and _");
        }
        return new Sched(name, Settings.NONE);
    }

    @Override
    public List<String> check(Transaction transaction, Sched before, Sched after) {
        refuseIfAutomatic(after);
        if (after.isDefault()
                && Stream.of(Sched.PARTITIONS, Sched.PRIV, Sched.LOG).anyMatch(after.settings()::has)) {
            throw ErrorCode.DEFAULT_SCHED.refusal();
        }
        after.settings().list(Sched.PARTITIONS).forEach(PartitionConfigRules::checkName);
        Path home = transaction.serverIdentity().home();
        for (Sched other : transaction.state().scheds().toList()) {
            if (other.isAutomatic() || other.name().equals(after.name())) {
                continue;
            }
            if (!Collections.disjoint(other.partitions(), after.partitions())) {
                throw ErrorCode.PARTITION_TAKEN.because("scheduler " + other.name());
            }
            if (other.privDirectory(home).equals(after.privDirectory(home))) {
                throw ErrorCode.SCHED_PRIV_TAKEN.because("scheduler " + other.name());
            }
            if (other.logDirectory(home).equals(after.logDirectory(home))) {
                throw ErrorCode.SCHED_LOG_TAKEN.because("scheduler " + other.name());
            }
        }
        return PolicyValidator.validate(transaction.state(), before, after);
    }

    @Override
    public void afterChange(Transaction transaction, Sched before, Sched after) {
        FairshareUsage.carryOver(transaction.state(), before, after, transaction.now())
                .forEach(change -> transaction.change(change, ChangeAction.CHARGED, Actor.SERVER));
        if (!before.partitions().containsAll(after.partitions())) {
            FairshareHandover.transferTo(transaction, after);
        }
    }

    private static void refuseIfAutomatic(Sched sched) {
        if (sched.isAutomatic()) {
            throw ErrorCode.INVALID_REQUEST.because(
                    sched.name()
                            + " was started by auto_sched and follows the default scheduler; change that one, or create a scheduler for the partition");
        }
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, Sched sched, Actor actor) {
        refuseIfAutomatic(sched);
        if (sched.isDefault()) {
            throw ErrorCode.SCHED_NOT_DELETABLE.refusal();
        }
        List.copyOf(transaction.state().usageState().accounts(sched.name()).keySet())
                .forEach(entity -> transaction.change(
                        new Change.RemoveAccount(sched.name(), entity), ChangeAction.CHARGED, actor));
        return List.of();
    }

    @Override
    public List<String> referencedPartitions(Sched sched) {
        return sched.partitions();
    }
}
