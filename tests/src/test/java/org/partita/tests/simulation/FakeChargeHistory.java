package org.partita.tests.simulation;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.cluster.Budget;
import org.partita.core.job.WaitMeter;
import org.partita.core.limit.LimitEntity;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.Change;
import org.partita.core.state.ReservedTime;
import org.partita.core.value.Resources;
import org.partita.server.accounting.ChargeHistory;
import org.partita.server.accounting.record.EndedRun;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.FakeStateStore;

/** Reads the charges of a budget's period from what a fake store has committed. */
record FakeChargeHistory(FakeStateStore store) implements ChargeHistory {
    @Override
    public Future<Snapshot> snapshot(Budget budget, ResourceCatalog catalog) {
        LimitEntity.Type type = budget.entities().get(0).type();
        long start = budget.term().start();
        List<UsageGroup> runs = new ArrayList<>();
        List<UsageGroup> waits = new ArrayList<>();
        List<UsageGroup> reserved = new ArrayList<>();
        Map<String, Double> spent = new HashMap<>();
        for (ChangeEntry entry : store.log()) {
            EndedRun ended = entry.records(EndedRun.class).stream().findFirst().orElse(null);
            if (ended != null && ended.run().startedAt() >= start) {
                runs.add(new UsageGroup(
                        nameOf(type, LimitEntity.allOf(ended.job())),
                        ended.job().request().resources(),
                        ended.run().placement().chargeBasis(),
                        1,
                        (double) ended.run().secondsCharged(ended.outcome().finishedAt(), ended.cpuSeconds()),
                        0));
                WaitMeter meter = ended.run().waits();
                Map<String, Double> waived = ended.run().waivedWaitSeconds();
                if (meter != null) {
                    waits.add(new UsageGroup(
                            nameOf(type, LimitEntity.allOf(ended.job())),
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
                reserved.add(new UsageGroup(
                        nameOf(type, LimitEntity.allOf(time.owner(), time.project())),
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

    private static String nameOf(LimitEntity.Type type, List<LimitEntity> holders) {
        return holders.stream()
                .filter(limitEntity -> limitEntity.type() == type)
                .findFirst()
                .orElseThrow()
                .name();
    }
}
