package org.partita.tests.speed;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.tests.fixture.Cluster;

/** The CPU time so far of a cluster's daemons, by role, and of the benchmark itself. */
record CpuTimes(Map<String, Duration> byRole) {
    static CpuTimes of(Cluster cluster) {
        Map<String, Duration> times = new LinkedHashMap<>();
        for (String role : List.of("server", "postgres", "sched", "agent")) {
            Stream<ProcessHandle> daemons = cluster.daemons(role).values().stream();
            times.put(role, sum(role.equals("postgres") ? daemons.flatMap(ProcessHandle::children) : daemons));
        }
        times.put("benchmark", sum(Stream.of(ProcessHandle.current())));
        return new CpuTimes(times);
    }

    /** In microseconds for each job. */
    String since(CpuTimes before, int jobs) {
        return byRole.entrySet().stream()
                .map(now -> now.getKey() + " "
                        + now.getValue().minus(before.byRole.get(now.getKey())).toMillis() * 1000 / jobs)
                .collect(Collectors.joining(", "));
    }

    private static Duration sum(Stream<ProcessHandle> processes) {
        return processes
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
