package org.partita.server.state.writer;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.partita.core.state.ClusterState;
import org.partita.server.state.RecordDeriver;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * What the writer needs from the features.
 *
 * @param hasConsequences whether earlier changes still call for others, such as the end of a deleted job's children
 * @param applyConsequences makes a bounded number of those changes
 * @param setAside makes the command that sets a job aside, from the job's id and the reason
 */
public record WriterRules(
        List<RecordDeriver> derivers,
        Predicate<ClusterState> hasConsequences,
        Consumer<Transaction> applyConsequences,
        BiFunction<Long, String, StateCommand<?>> setAside) {}
