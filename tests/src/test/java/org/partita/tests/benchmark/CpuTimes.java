package org.partita.tests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.File;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.tests.fixture.RealCluster;

/** The CPU time used so far by a cluster's daemons, by role, and by the benchmark itself. */
record CpuTimes(Map<String, Duration> byRole) {
    private static final Duration TICK = Duration.ofMillis(10);

    static CpuTimes of(RealCluster cluster) {
        Map<String, Duration> times = new LinkedHashMap<>();
        for (String role : List.of("server", "postgres", "sched", "agent")) {
            Stream<ProcessHandle> daemons = cluster.daemons(role).values().stream();
            times.put(
                    role, role.equals("postgres") ? ofChildren(daemons.findAny().orElseThrow()) : sum(daemons));
        }
        times.put("benchmark", sum(Stream.of(ProcessHandle.current())));
        return new CpuTimes(times);
    }

    /** Formats each role's CPU time since an earlier reading, in microseconds per job. */
    String microsPerJobSince(CpuTimes before, int jobs) {
        return byRole.entrySet().stream()
                .map(now -> now.getKey() + " "
                        + now.getValue().minus(before.byRole.get(now.getKey())).toMillis() * 1000 / jobs)
                .collect(Collectors.joining(", "));
    }

    /**
     * Includes children that have exited, such as idle backends and vacuum workers, whose time is in the parent's
     * cutime and cstime.
     */
    private static Duration ofChildren(ProcessHandle parent) {
        String[] stat =
                contentOf(new File("/proc/" + parent.pid() + "/stat"), UTF_8).split(" ", -1);
        return sum(parent.children()).plus(TICK.multipliedBy(Long.parseLong(stat[15]) + Long.parseLong(stat[16])));
    }

    private static Duration sum(Stream<ProcessHandle> processes) {
        return processes
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
