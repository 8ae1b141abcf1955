package org.partita.server.budget;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Kind;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Recounts the budgets that are marked for it, one at a time. The mark is stored, so a restart or a failure only delays that. */
public final class BudgetRecounter implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(BudgetRecounter.class);

    private final Writer writer;
    private final ChargeHistory history;
    private @Nullable Promise<Void> underWay;
    private boolean isDue = true;

    public BudgetRecounter(Writer writer, ChargeHistory history) {
        this.writer = writer;
        this.history = history;
    }

    @Override
    public void committed(List<Committed> changes) {
        if (isDue || changes.stream().anyMatch(each -> each.change().isOf(Kind.BUDGET))) {
            catchUp();
        }
    }

    @Override
    public void reloaded() {
        isDue = true;
    }

    /** Succeeds when no budget is marked, or when a recount has failed and is left for the next commit to try again. */
    public Future<Void> catchUp() {
        Promise<Void> done = underWay;
        if (done == null) {
            done = Promise.promise();
            underWay = done;
            next(done);
        }
        return done.future();
    }

    private void next(Promise<Void> done) {
        Optional<Budget> marked = writer.view().all(Kind.BUDGET).stream()
                .map(Budget.class::cast)
                .filter(budget ->
                        budget.term().recounting() && !budget.holders().isEmpty())
                .findFirst();
        isDue = marked.isPresent();
        if (marked.isEmpty()) {
            finish(done);
            return;
        }
        Budget budget = marked.get();
        history.of(budget, writer.view().catalog())
                .compose(snapshot -> writer.execute(new RecountBudget(budget, snapshot)))
                .onComplete(recounted -> next(done), failure -> {
                    LOG.warn(
                            "Cannot recount budget {}, which has nothing left until then: {}",
                            budget.name(),
                            failure.toString());
                    finish(done);
                });
    }

    private void finish(Promise<Void> done) {
        underWay = null;
        done.complete();
    }
}
