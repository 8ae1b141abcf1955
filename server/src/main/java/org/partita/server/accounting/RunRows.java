package org.partita.server.accounting;

import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.PeriodCarryover;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Change;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;
import org.partita.server.accounting.record.EndedRun;
import org.partita.server.accounting.record.UsageInterval;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.BulkInsert;
import org.partita.server.store.CommitStatement;
import org.partita.server.store.FeatureTables;

/** Adds a batch's ended runs and usage intervals to the commit statement. */
public final class RunRows implements FeatureTables {
    @Override
    public void addTo(CommitStatement statement, StateStore.Batch batch) {
        Map<UsageInterval.Key, UsageInterval> intervals = new LinkedHashMap<>();
        List<EndedRun> runs = new ArrayList<>();
        for (ChangeEntry entry : batch.entries()) {
            entry.records(UsageInterval.class)
                    .forEach(each -> intervals.merge(each.key(), each, UsageInterval::withEndOf));
            runs.addAll(entry.records(EndedRun.class));
        }
        addIntervals(statement, intervals.values());
        addRuns(statement, runs);
    }

    /** A job that is set aside is on no node, so any run that it had is killed. That run must stop counting in reports. */
    @Override
    public Future<?> afterLoad(SqlConnection connection, List<Change> loaded) {
        Long[] ids = loaded.stream()
                .filter(change ->
                        change instanceof Change.PutJob put && put.job().isSetAside())
                .map(change -> ((Change.PutJob) change).id())
                .toArray(Long[]::new);
        return ids.length == 0
                ? Future.succeededFuture()
                : connection.preparedQuery("""
                        UPDATE partita.stretches SET ended = greatest(started, extract(epoch FROM now())::int8)
                        WHERE job_id = ANY ($1) AND ended IS NULL""").execute(Tuple.tuple().addArrayOfLong(ids));
    }

    private static void addIntervals(CommitStatement statement, Collection<UsageInterval> intervals) {
        // An end is never stored before its start, although a mom may report an end that came before the server resumed
        // the run.
        new BulkInsert<>("stretches", intervals)
                .integer("job_id", each -> each.key().job())
                .integer("run", each -> each.key().run())
                .integer("run_start", each -> each.key().runStart())
                .integer("paused", each -> each.key().pausedSeconds())
                .text("node", each -> each.key().node())
                .integer("wait_start", each -> each.key().waitStart())
                .integer("stranded", UsageInterval::strandedCpus)
                .integer("started", UsageInterval::from)
                .integer("ended", each -> each.to() == null ? null : Math.max(each.from(), each.to()))
                .integer("ncpus", each -> each.resources().amount(BuiltInResources.NCPUS))
                .real("charge_rate", each -> each.part().rate())
                .text("lender", each -> each.part().lender())
                .text("username", each -> each.job().spec().owner().user())
                .text("groupname", each -> each.job().spec().owner().group())
                .text("project", each -> each.job().spec().project())
                .text("account", each -> each.job().spec().account())
                .text("queue", each -> each.job().queue())
                .text("partition", UsageInterval::partition)
                .text("scheduler", UsageInterval::sched)
                .jsonb("resources", each -> amounts(each.resources()))
                .addTo(statement, """
                        ON CONFLICT (job_id, run, run_start, paused, node, wait_start) DO UPDATE
                        SET ended = CASE WHEN excluded.ended < stretches.started THEN stretches.started ELSE excluded.ended END""");
    }

    private static void addRuns(CommitStatement statement, List<EndedRun> runs) {
        new BulkInsert<>("runs", runs)
                .integer("job_id", each -> each.job().id())
                .integer("run", each -> each.job().runCount())
                .integer(
                        "parent_id",
                        each -> each.job().lineage() == null
                                ? null
                                : each.job().lineage().parent())
                .integer("submitted", each -> each.job().submittedAt())
                .integer("eligible", each -> each.run().eligibleAt())
                .integer("started", each -> each.run().startedAt())
                .integer("ended", each -> each.outcome().finishedAt())
                .integer("waited", each -> each.job().waitedSeconds())
                .integer(
                        "walltime", each -> each.run().secondsRun(each.outcome().finishedAt()))
                .integer(
                        "walltime_requested",
                        each -> each.job().request().walltimeSeconds().stream()
                                .boxed()
                                .findFirst()
                                .orElse(null))
                .integer(
                        "ncpus",
                        each -> each.run().placement().chargeBasis().kept().amount(BuiltInResources.NCPUS))
                .integer("cpu_millis", each -> each.outcome().usage().cpuMillis())
                .integer("mem", each -> each.outcome().usage().memBytes())
                .integer("vmem", each -> each.outcome().usage().vmemBytes())
                .integer(
                        "mem_requested",
                        each -> each.job().request().resources().has(BuiltInResources.MEM)
                                ? each.job().request().resources().amount(BuiltInResources.MEM)
                                : null)
                .integer("exit_status", each -> each.outcome().exitStatus())
                .text("ending", EndedRun::endReason)
                .text("username", each -> each.job().spec().owner().user())
                .text("groupname", each -> each.job().spec().owner().group())
                .text("project", each -> each.job().spec().project())
                .text("account", each -> each.job().spec().account())
                .text("queue", each -> each.job().queue())
                .text("partition", EndedRun::partition)
                .text("scheduler", each -> each.run().sched())
                .text("name", each -> each.job().spec().name())
                .text("comment", EndedRun::comment)
                .text("exec_vnode", each -> each.run().placement().execVnode())
                .json("charge", each -> each.run().placement().chargeBasis())
                .json(
                        "wait_charge",
                        each -> waitsOf(each).map(WaitMeter::charge).orElse(null))
                .integer(
                        "wait_seconds",
                        each -> waitsOf(each)
                                .map(waits -> waits.secondsBy(each.outcome().finishedAt()))
                                .orElse(null))
                .integer(
                        "charged_seconds",
                        each -> each.run().secondsCharged(each.outcome().finishedAt(), each.cpuSeconds()))
                .json("wait_waived", each -> each.run().waivedWaitSeconds())
                .json("carried", each -> carryoverOf(each.run()))
                .jsonb("requested", each -> amounts(each.job().request().resources()))
                .addTo(statement);
    }

    /**
     * Returns the seconds that earlier budget periods paid for, in the form that {@link PgChargeHistory} reads. "held"
     * applies under a budget that stops jobs, and "paid" under any other.
     */
    private static @Nullable List<Map<String, Long>> carryoverOf(Run run) {
        List<PeriodCarryover> carried = run.carried();
        return carried == null
                ? null
                : carried.stream()
                        .map(each -> Map.of(
                                "start", each.periodStart(),
                                "held", each.paidSeconds(true),
                                "paid", each.paidSeconds(false),
                                "waited", each.waitSeconds()))
                        .toList();
    }

    private static Optional<WaitMeter> waitsOf(EndedRun ended) {
        return Optional.ofNullable(ended.run().waits());
    }

    /** Converts quantities to numbers, with sizes in bytes and times in seconds, and all other values to text. */
    private static Map<String, Object> amounts(Resources resources) {
        Map<String, Object> amounts = new LinkedHashMap<>();
        resources.values().forEach((name, value) -> amounts.put(name, amount(value)));
        return amounts;
    }

    private static Object amount(Value value) {
        if (value instanceof DecimalValue decimalValue) {
            return decimalValue.number();
        }
        return value instanceof Quantity quantity ? quantity.amount() : value.text();
    }
}
