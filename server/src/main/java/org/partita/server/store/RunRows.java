package org.partita.server.store;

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
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Quantity;
import org.partita.core.value.Real;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;
import org.partita.server.accounting.EndedRun;
import org.partita.server.accounting.Stretch;
import org.partita.server.machine.Entry;
import org.partita.server.writer.Store;

/** What a batch adds to the tables of runs. */
final class RunRows {
    private RunRows() {}

    static void addTo(CommitStatement statement, Store.Batch batch) {
        Map<Stretch.Key, Stretch> stretches = new LinkedHashMap<>();
        List<EndedRun> runs = new ArrayList<>();
        for (Entry entry : batch.entries()) {
            entry.postings().stretches().forEach(each -> stretches.merge(each.key(), each, Stretch::endingAs));
            Optional.ofNullable(entry.postings().ended()).ifPresent(runs::add);
        }
        addStretches(statement, stretches.values());
        addRuns(statement, runs);
    }

    private static void addStretches(CommitStatement statement, Collection<Stretch> stretches) {
        // A mom may report an end that came before the server resumed the run.
        new Insert<>("stretches", stretches)
                .integer("job_id", each -> each.key().job())
                .integer("run", each -> each.key().run())
                .integer("run_start", each -> each.key().runStart())
                .integer("paused", each -> each.key().pausedSeconds())
                .text("node", each -> each.key().node())
                .integer("wait_start", each -> each.key().waitStart())
                .integer("stranded", Stretch::strandedCpus)
                .integer("started", Stretch::from)
                .integer("ended", each -> each.to() == null ? null : Math.max(each.from(), each.to()))
                .integer("ncpus", each -> each.resources().amount(BuiltIn.NCPUS))
                .real("charge_rate", each -> each.part().rate())
                .text("lender", each -> each.part().lender())
                .text("username", each -> each.job().spec().owner().user())
                .text("groupname", each -> each.job().spec().owner().group())
                .text("project", each -> each.job().spec().project())
                .text("account", each -> each.job().spec().account())
                .text("queue", each -> each.job().queue())
                .text("partition", Stretch::partition)
                .text("scheduler", Stretch::sched)
                .jsonb("resources", each -> amounts(each.resources()))
                .addTo(statement, """
                        ON CONFLICT (job_id, run, run_start, paused, node, wait_start) DO UPDATE
                        SET ended = CASE WHEN excluded.ended < stretches.started THEN stretches.started ELSE excluded.ended END""");
    }

    private static void addRuns(CommitStatement statement, List<EndedRun> runs) {
        new Insert<>("runs", runs)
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
                        each -> each.run().placement().chargedFor().kept().amount(BuiltIn.NCPUS))
                .integer("cpu_millis", each -> each.outcome().usage().cpuMillis())
                .integer("mem", each -> each.outcome().usage().memBytes())
                .integer("vmem", each -> each.outcome().usage().vmemBytes())
                .integer(
                        "mem_requested",
                        each -> each.job().request().resources().has(BuiltIn.MEM)
                                ? each.job().request().resources().amount(BuiltIn.MEM)
                                : null)
                .integer("exit_status", each -> each.outcome().exitStatus())
                .text("ending", EndedRun::ending)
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
                .json("charge", each -> each.run().placement().chargedFor())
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
                .json("carried", each -> carriedOf(each.run()))
                .jsonb("requested", each -> amounts(each.job().request().resources()))
                .addTo(statement);
    }

    /** What earlier periods paid for, as {@link StoredCharges} reads it: held under a budget that stops jobs, paid under any other. */
    private static @Nullable List<Map<String, Long>> carriedOf(Run run) {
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

    /** Quantities as numbers, sizes in bytes and times in seconds, and all else as text. */
    private static Map<String, Object> amounts(Resources resources) {
        Map<String, Object> amounts = new LinkedHashMap<>();
        resources.values().forEach((name, value) -> amounts.put(name, amount(value)));
        return amounts;
    }

    private static Object amount(Value value) {
        if (value instanceof Real real) {
            return real.number();
        }
        return value instanceof Quantity quantity ? quantity.amount() : value.text();
    }
}
