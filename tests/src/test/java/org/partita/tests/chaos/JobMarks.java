package org.partita.tests.chaos;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The marks that the jobs appended to a shared file. Line numbers give the order of events, and serve as times. */
record JobMarks(Map<String, List<Execution>> executions, List<CpuUse> cpuUses) {
    /** One execution of a script. If it was killed, it has no end and no exit status. */
    record Execution(String job, String name, int begin, OptionalInt end, OptionalInt status) {}

    /** A process's use of CPUs on one node. If the process was killed, only the start is known. */
    record CpuUse(String job, String node, int cpus, int from, int to) {}

    /** Reads lines of "begin JOB PID NAME", "take JOB PID NODE CPUS", "give JOB PID" and "end JOB PID STATUS". */
    static JobMarks parse(String text) {
        List<String[]> lines = text.lines().map(line -> line.split(" ", -1)).toList();
        Map<String, Integer> closings = new HashMap<>();
        Map<String, List<Execution>> executions = new TreeMap<>();
        List<CpuUse> cpuUses = new ArrayList<>();
        for (int at = lines.size() - 1; at >= 0; at--) {
            String[] words = lines.get(at);
            String job = words[1];
            String process = " " + job + " " + words[2];
            switch (words[0]) {
                case "end", "give" -> closings.put(words[0] + process, at);
                case "take" ->
                    cpuUses.add(new CpuUse(
                            job,
                            words[3],
                            Integer.parseInt(words[4]),
                            at,
                            Objects.requireNonNullElse(closings.remove("give" + process), at)));
                case "begin" -> {
                    Integer end = closings.remove("end" + process);
                    executions
                            .computeIfAbsent(job, unused -> new ArrayList<>())
                            .add(
                                    0,
                                    end == null
                                            ? new Execution(job, words[3], at, OptionalInt.empty(), OptionalInt.empty())
                                            : new Execution(
                                                    job,
                                                    words[3],
                                                    at,
                                                    OptionalInt.of(end),
                                                    OptionalInt.of(Integer.parseInt(lines.get(end)[3]))));
                }
                default -> throw new IllegalArgumentException("not a mark: " + String.join(" ", words));
            }
        }
        return new JobMarks(executions, cpuUses);
    }

    List<Execution> executionsOf(String job) {
        return executions.getOrDefault(job, List.of());
    }

    Stream<Execution> allExecutions() {
        return executions.values().stream().flatMap(List::stream);
    }
}
