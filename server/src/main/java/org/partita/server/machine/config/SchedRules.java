package org.partita.server.machine.config;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fairshare.Ledger;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;
import org.partita.server.machine.auto.Handover;

/** No two schedulers share a partition or a directory, and the default one keeps its own. */
final class SchedRules implements Rules<Sched> {
    private static final int LONGEST_NAME = 15;

    @Override
    public Class<Sched> type() {
        return Sched.class;
    }

    @Override
    public Sched create(Step step, String name) {
        if (name.isEmpty() || step.state().sched(name).isPresent()) {
            throw ErrorCode.SCHED_EXISTS.refusal();
        }
        if (name.length() > LONGEST_NAME) {
            throw ErrorCode.SCHED_NAME_TOO_LONG.because("at most " + LONGEST_NAME + " characters");
        }
        if (!name.matches("\\w[\\w-]*")) {
            throw ErrorCode.BAD_VALUE.because("a scheduler's name is made of letters, digits, - and _");
        }
        return new Sched(name, Settings.NONE);
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_SCHED.refusal();
    }

    @Override
    public List<String> check(Step step, Sched before, Sched after) {
        refuseIfDeputy(after);
        if (after.isDefault()
                && Stream.of(Sched.PARTITIONS, Sched.PRIV, Sched.LOG).anyMatch(after.settings()::has)) {
            throw ErrorCode.DEFAULT_SCHED.refusal();
        }
        after.settings().list(Sched.PARTITIONS).forEach(PartitionRules::checkName);
        Path home = step.site().home();
        for (Sched other : step.state()
                .scheds()
                .filter(sched -> !sched.isDeputy() && !sched.name().equals(after.name()))
                .toList()) {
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
        return PolicyCheck.of(step.state(), before, after);
    }

    @Override
    public void follow(Step step, Sched before, Sched after) {
        Ledger.carryOver(step.state(), before, after, step.now())
                .forEach(change -> step.change(change, Action.CHARGED, Entry.SERVER));
        if (!before.partitions().containsAll(after.partitions())) {
            Handover.follow(step, after);
        }
    }

    private static void refuseIfDeputy(Sched sched) {
        if (sched.isDeputy()) {
            throw ErrorCode.INVALID_REQUEST.because(
                    sched.name()
                            + " was started by auto_sched and follows the default scheduler; change that one, or create a scheduler for the partition");
        }
    }

    @Override
    public List<String> prepareDelete(Step step, Sched sched, String actor) {
        refuseIfDeputy(sched);
        if (sched.isDefault()) {
            throw ErrorCode.SCHED_NOT_DELETABLE.refusal();
        }
        List.copyOf(step.state().books().accounts(sched.name()).keySet())
                .forEach(entity -> step.change(new Change.RemoveAccount(sched.name(), entity), Action.CHARGED, actor));
        return List.of();
    }

    @Override
    public List<String> partitions(Sched sched) {
        return sched.partitions();
    }
}
