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

/** Holds a finished run's records against the jobs' own marks. */
record Auditor(List<Acknowledged> acknowledged, Marks marks, Records records, int cpusPerNode) {
    private static final String NODE_FAILED = "-4";

    List<String> findings() {
        List<String> findings = new ArrayList<>();
        Map<Long, Acknowledged> byNumber = new HashMap<>();
        for (Acknowledged job : acknowledged) {
            if (byNumber.put(job.number(), job) != null) {
                findings.add(job.number() + " was given to two submissions");
            }
            for (String id : job.ids()) {
                loss(job, id).ifPresent(findings::add);
                earlyStart(id, byNumber.get(job.order().after())).ifPresent(findings::add);
            }
        }
        Stream.of(repeats(), twins(), doubleBookings(), wrongLines(), wrongUsage())
                .forEach(found -> found.forEach(findings::add));
        return findings;
    }

    /** A job runs to its end and keeps its status. Only one that may not run again can fail with its node. */
    private Optional<String> loss(Acknowledged job, String id) {
        List<String> statuses = records.of(id).stream()
                .filter(run -> !run.requeued())
                .map(Records.Run::status)
                .toList();
        boolean failedWithNode = !job.order().rerunnable() && statuses.equals(List.of(NODE_FAILED));
        boolean completed = marks.of(id).stream()
                .anyMatch(execution -> execution.name().equals(job.name())
                        && execution.status().stream()
                                .anyMatch(status -> statuses.equals(List.of(Integer.toString(status)))));
        if (!job.order().rerunnable() && marks.of(id).size() > 1) {
            return Optional.of(id + " is not rerunnable and ran again");
        }
        return failedWithNode || completed
                ? Optional.empty()
                : Optional.of(id + " is lost: it marked " + marks.of(id) + " and has the statuses " + statuses);
    }

    private Optional<String> earlyStart(String id, Acknowledged parent) {
        int begin = marks.of(id).stream().mapToInt(Marks.Execution::begin).min().orElse(Integer.MAX_VALUE);
        return Stream.ofNullable(parent)
                .flatMap(job -> job.ids().stream())
                .filter(awaited -> marks.of(awaited).stream()
                        .noneMatch(execution -> execution.end().orElse(Integer.MAX_VALUE) < begin))
                .findFirst()
                .map(awaited -> id + " began before " + awaited + " had ended");
    }

    private Stream<String> repeats() {
        return marks.executions().keySet().stream()
                .filter(id -> marks.of(id).size() > 1 + records.requeues(id))
                .map(id -> id + " ran " + marks.of(id).size() + " times with " + records.requeues(id)
                        + " recorded requeues");
    }

    /** Each call of qsub has a name of its own, and stores one job at most, whether or not it says so. */
    private Stream<String> twins() {
        return marks
                .all()
                .collect(Collectors.groupingBy(
                        Marks.Execution::name,
                        Collectors.mapping(
                                execution -> execution.job().replaceFirst("\\[.*", ""),
                                Collectors.toCollection(TreeSet::new))))
                .values()
                .stream()
                .filter(numbers -> numbers.size() > 1)
                .map(numbers -> "one qsub made the jobs " + numbers);
    }

    private Stream<String> doubleBookings() {
        return peaks().entrySet().stream()
                .filter(peak -> peak.getValue() > cpusPerNode)
                .map(peak -> peak.getKey() + " had " + peak.getValue() + " of " + cpusPerNode + " CPUs in use");
    }

    /** The most CPUs that were in use at once on each node. */
    Map<String, Integer> peaks() {
        Map<String, TreeMap<Integer, Integer>> steps = new TreeMap<>();
        for (Marks.Occupation use : marks.occupations()) {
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

    /** The log tells each job's story as the view does: queued once, a start and a requeue for each lost run, one end. */
    private Stream<String> wrongLines() {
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
                    List<Integer> numbers =
                            records.of(id).stream().map(Records.Run::number).toList();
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

    /** Each run's stretches are closed and add up to it, and no job marked CPUs that it was not charged for. */
    private Stream<String> wrongUsage() {
        Map<String, Long> balances = new TreeMap<>();
        Set<String> charged = new HashSet<>();
        List<String> findings = new ArrayList<>();
        records.runs().values().stream()
                .flatMap(List::stream)
                .forEach(run ->
                        balances.merge(run.job() + " in run " + run.number(), run.cpus() * run.seconds(), Long::sum));
        for (Records.Stretch stretch : records.stretches()) {
            charged.add(stretch.job() + " used " + stretch.cpus() + " CPUs of " + stretch.node());
            stretch.seconds()
                    .ifPresentOrElse(
                            seconds -> balances.merge(
                                    stretch.job() + " in run " + stretch.run(), -stretch.cpus() * seconds, Long::sum),
                            () -> findings.add(stretch.job() + " is still charged for " + stretch.node()));
        }
        balances.forEach((run, balance) -> {
            if (balance != 0) {
                findings.add("the views differ by " + balance + " CPU seconds about " + run);
            }
        });
        return Stream.concat(
                findings.stream(),
                marks.occupations().stream()
                        .map(use -> use.job() + " used " + use.cpus() + " CPUs of " + use.node())
                        .filter(use -> !charged.contains(use))
                        .map(use -> use + " without a record"));
    }
}
