package org.partita.tests.ensemble;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.api.Snapshot;
import org.partita.core.cluster.Budget;
import org.partita.core.job.WaitMeter;
import org.partita.core.limit.Holder;
import org.partita.core.resource.Catalog;
import org.partita.core.state.Change;
import org.partita.core.state.ReservedTime;
import org.partita.core.value.Resources;
import org.partita.server.accounting.EndedRun;
import org.partita.server.budget.ChargeHistory;
import org.partita.server.machine.Entry;
import org.partita.server.writer.FakeStore;

/** Reads a budget's period from what a fake store has committed. */
record FakeChargeHistory(FakeStore store) implements ChargeHistory {
    @Override
    public Future<Snapshot> of(Budget budget, Catalog catalog) {
        Holder.Type type = budget.holders().get(0).type();
        long start = budget.term().start();
        List<Used> runs = new ArrayList<>();
        List<Used> waits = new ArrayList<>();
        List<Used> reserved = new ArrayList<>();
        Map<String, Double> spent = new HashMap<>();
        for (Entry entry : store.log()) {
            EndedRun ended = entry.postings().ended();
            if (ended != null && ended.run().startedAt() >= start) {
                runs.add(new Used(
                        nameOf(type, Holder.allOf(ended.job())),
                        ended.job().request().resources(),
                        ended.run().placement().chargedFor(),
                        1,
                        (double) ended.run().secondsCharged(ended.outcome().finishedAt(), ended.cpuSeconds()),
                        0));
                WaitMeter meter = ended.run().waits();
                Map<String, Double> waived = ended.run().waivedWaitSeconds();
                if (meter != null) {
                    waits.add(new Used(
                            nameOf(type, Holder.allOf(ended.job())),
                            ended.job().request().resources(),
                            meter.charge(),
                            1,
                            (double) meter.secondsBy(ended.outcome().finishedAt())
                                    - (waived == null ? 0 : waived.getOrDefault(budget.name(), 0.0)),
                            0));
                }
            } else if (entry.change() instanceof Change.AddReservedTime add
                    && add.time().until() > start) {
                ReservedTime time = add.time();
                reserved.add(new Used(
                        nameOf(type, Holder.allOf(time.owner(), time.project())),
                        Resources.NONE,
                        time.charge(),
                        add.sign(),
                        (double) (time.until() - Math.max(start, time.from())),
                        0));
            } else if (entry.change() instanceof Change.PutSpending put
                    && put.spending().budget().equals(budget.name())) {
                spent.put(
                        put.spending().holder().name(),
                        put.spending().since() == start ? put.spending().amount() : 0);
            }
        }
        return Future.succeededFuture(new Snapshot(runs, waits, reserved, Map.of(), spent));
    }

    private static String nameOf(Holder.Type type, List<Holder> holders) {
        return holders.stream()
                .filter(holder -> holder.type() == type)
                .findFirst()
                .orElseThrow()
                .name();
    }
}
