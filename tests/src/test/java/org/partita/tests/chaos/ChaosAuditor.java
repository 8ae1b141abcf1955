package org.partita.tests.chaos;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks the cluster's records of a finished chaos run against the marks that the jobs themselves wrote. */
record ChaosAuditor(List<AcknowledgedJob> acknowledged, JobMarks marks, ClusterRecords records, int cpusPerNode) {
    private static final String NODE_FAILED = "-4";

    List<String> findings() {
        List<String> findings = new ArrayList<>();
        Map<Long, AcknowledgedJob> byNumber = new HashMap<>();
        for (AcknowledgedJob job : acknowledged) {
            if (byNumber.put(job.number(), job) != null) {
                findings.add(job.number() + " was given to two submissions");
            }
            for (String id : job.executedIds()) {
                findLoss(job, id).ifPresent(findings::add);
                findEarlyStart(id, byNumber.get(job.spec().dependsOn())).ifPresent(findings::add);
            }
        }
        Stream.of(
                        findRepeatedRuns(),
                        findDuplicateSubmissions(),
                        findOversubscribedNodes(),
                        findAccountingLogErrors(),
                        findUsageErrors())
                .forEach(found -> found.forEach(findings::add));
        return findings;
    }

    /**
     * Every job must run to its end and keep its exit status. Only a job that is not rerunnable may fail with its node.
     */
    private Optional<String> findLoss(AcknowledgedJob job, String id) {
        List<String> statuses = records.of(id).stream()
                .filter(run -> !run.requeued())
                .map(ClusterRecords.Run::status)
                .toList();
        boolean failedWithNode = !job.spec().rerunnable() && statuses.equals(List.of(NODE_FAILED));
        boolean completed = marks.executionsOf(id).stream()
                .anyMatch(execution -> execution.name().equals(job.name())
                        && execution.status().stream()
                                .anyMatch(status -> statuses.equals(List.of(Integer.toString(status)))));
        if (!job.spec().rerunnable() && marks.executionsOf(id).size() > 1) {
            return Optional.of(id + " is not rerunnable and ran again");
        }
        return failedWithNode || completed
                ? Optional.empty()
                : Optional.of(
                        id + " is lost: it marked " + marks.executionsOf(id) + " and has the statuses " + statuses);
    }

    private Optional<String> findEarlyStart(String id, AcknowledgedJob parent) {
        int begin = marks.executionsOf(id).stream()
                .mapToInt(JobMarks.Execution::begin)
                .min()
                .orElse(Integer.MAX_VALUE);
        return Stream.ofNullable(parent)
                .flatMap(job -> job.executedIds().stream())
                .filter(awaited -> marks.executionsOf(awaited).stream()
                        .noneMatch(execution -> execution.end().orElse(Integer.MAX_VALUE) < begin))
                .findFirst()
                .map(awaited -> id + " began before " + awaited + " had ended");
    }

    private Stream<String> findRepeatedRuns() {
        return marks.executions().keySet().stream()
                .filter(id -> marks.executionsOf(id).size() > 1 + records.requeues(id))
                .map(id -> id + " ran " + marks.executionsOf(id).size() + " times with " + records.requeues(id)
                        + " recorded requeues");
    }

    /**
     * Checks that submission is idempotent. Each call of qsub uses a unique job name and must store at most one job,
     * whether or not it reports success.
     */
    private Stream<String> findDuplicateSubmissions() {
        return marks
                .allExecutions()
                .collect(Collectors.groupingBy(
                        JobMarks.Execution::name,
                        Collectors.mapping(
                                execution -> execution.job().replaceFirst("\\[.*", ""),
                                Collectors.toCollection(TreeSet::new))))
                .values()
                .stream()
                .filter(numbers -> numbers.size() > 1)
                .map(numbers -> "one qsub made the jobs " + numbers);
    }

    private Stream<String> findOversubscribedNodes() {
        return peakCpusByNode().entrySet().stream()
                .filter(peak -> peak.getValue() > cpusPerNode)
                .map(peak -> peak.getKey() + " had " + peak.getValue() + " of " + cpusPerNode + " CPUs in use");
    }

    /** Returns the highest number of CPUs that were in use at once on each node. */
    Map<String, Integer> peakCpusByNode() {
        Map<String, TreeMap<Integer, Integer>> steps = new TreeMap<>();
        for (JobMarks.CpuUse use : marks.cpuUses()) {
            Map<Integer, Integer> node = steps.computeIfAbsent(use.node(), unused -> new TreeMap<>());
            node.merge(use.from(), use.cpus(), Integer::sum);
            node.merge(use.to() + 1, -use.cpus(), Integer::sum);
        }
        Map<String, Integer> peaks = new TreeMap<>();
        steps.forEach((node, changes) -> {
            int used = 0;
            for (int change : changes.values()) {
                used += change;
                peaks.merge(node, used, Math::max);
            }
        });
        return peaks;
    }

    /**
     * The accounting log must agree with the run history view: a job is queued once, has a start and a requeue for each
     * lost run, and then starts and ends once.
     */
    private Stream<String> findAccountingLogErrors() {
        return Stream.of(
                        records.log().keySet(),
                        records.runs().keySet(),
                        marks.executions().keySet())
                .flatMap(Set::stream)
                .distinct()
                .flatMap(id -> {
                    long requeues = records.requeues(id);
                    String expected = (id.matches(".*\\d]") ? "" : "Q") + "SR".repeat((int) requeues) + "SE";
                    String logged = records.log().getOrDefault(id, "");
                    List<Integer> numbers = records.of(id).stream()
                            .map(ClusterRecords.Run::number)
                            .toList();
                    boolean numbered = id.endsWith("[]")
                            || numbers.equals(IntStream.rangeClosed(1, (int) requeues + 1)
                                    .boxed()
                                    .toList());
                    return logged.equals(expected) && numbered
                            ? Stream.empty()
                            : Stream.of(
                                    id + " has the runs " + numbers + " and the lines " + logged + ", not " + expected);
                });
    }

    /**
     * Each run's usage intervals must be closed and add up to the run's total, and no job may have used CPUs that it
     * was not charged for.
     */
    private Stream<String> findUsageErrors() {
        Map<String, Long> balances = new TreeMap<>();
        Set<String> charged = new HashSet<>();
        List<String> findings = new ArrayList<>();
        records.runs().values().stream()
                .flatMap(List::stream)
                .forEach(run ->
                        balances.merge(run.job() + " in run " + run.number(), run.cpus() * run.seconds(), Long::sum));
        for (ClusterRecords.UsageRow interval : records.intervals()) {
            charged.add(interval.job() + " used " + interval.cpus() + " CPUs of " + interval.node());
            interval.seconds()
                    .ifPresentOrElse(
                            seconds -> balances.merge(
                                    interval.job() + " in run " + interval.run(),
                                    -interval.cpus() * seconds,
                                    Long::sum),
                            () -> findings.add(interval.job() + " is still charged for " + interval.node()));
        }
        balances.forEach((run, balance) -> {
            if (balance != 0) {
                findings.add("the views differ by " + balance + " CPU seconds about " + run);
            }
        });
        return Stream.concat(
                findings.stream(),
                marks.cpuUses().stream()
                        .map(use -> use.job() + " used " + use.cpus() + " CPUs of " + use.node())
                        .filter(use -> !charged.contains(use))
                        .map(use -> use + " without a record"));
    }
}
