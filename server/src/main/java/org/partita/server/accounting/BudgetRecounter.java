package org.partita.server.accounting;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ObjectKind;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Recounts the budgets that are marked for a recount, one at a time. The mark is stored, so a restart or a failure only
 * delays the recount.
 */
public final class BudgetRecounter implements WriterObserver {
    private static final Logger LOG = LoggerFactory.getLogger(BudgetRecounter.class);

    private final Writer writer;
    private final ChargeHistory history;
    private @Nullable Promise<Void> inProgress;
    private boolean isDue = true;

    public BudgetRecounter(Writer writer, ChargeHistory history) {
        this.writer = writer;
        this.history = history;
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        if (isDue || changes.stream().anyMatch(each -> each.change().isOf(ObjectKind.BUDGET))) {
            recountMarked();
        }
    }

    @Override
    public void onReloaded() {
        isDue = true;
    }

    /**
     * The future succeeds when no budget is marked any more, or when a recount has failed. A failed recount is retried
     * after the next commit.
     */
    public Future<Void> recountMarked() {
        Promise<Void> done = inProgress;
        if (done == null) {
            done = Promise.promise();
            inProgress = done;
            recountNext(done);
        }
        return done.future();
    }

    private void recountNext(Promise<Void> done) {
        Optional<Budget> marked = writer.view().all(ObjectKind.BUDGET).stream()
                .map(Budget.class::cast)
                .filter(budget ->
                        budget.term().recounting() && !budget.entities().isEmpty())
                .findFirst();
        isDue = marked.isPresent();
        if (marked.isEmpty()) {
            finish(done);
            return;
        }
        Budget budget = marked.get();
        history.snapshot(budget, writer.view().catalog())
                .compose(snapshot -> writer.execute(new RecountBudget(budget, snapshot)))
                .onComplete(recounted -> recountNext(done), failure -> {
                    LOG.warn(
                            "Cannot recount budget {}, which has nothing left until then: {}",
                            budget.name(),
                            failure.toString());
                    finish(done);
                });
    }

    private void finish(Promise<Void> done) {
        inProgress = null;
        done.complete();
    }
}
