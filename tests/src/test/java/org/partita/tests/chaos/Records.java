package org.partita.tests.chaos;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Postgres;

/**
 * What the cluster says that it did.
 *
 * @param runs by job, in their order
 * @param log the types of the accounting log's lines about each job, in their order
 */
record Records(Map<String, List<Run>> runs, List<Stretch> stretches, Map<String, String> log) {
    record Run(String job, int number, boolean requeued, String status, int cpus, long seconds) {}

    record Stretch(String job, int run, String node, int cpus, OptionalLong seconds) {}

    static Records of(Cluster cluster) {
        return parse(
                Postgres.query(
                        cluster,
                        "SELECT job, run, ending, exit_status, ncpus, walltime_seconds FROM partita.run_history ORDER BY run"),
                Postgres.query(
                        cluster,
                        "SELECT job, run, node, ncpus, extract(epoch FROM ended_at - started_at)::bigint FROM partita.usage_history"),
                cluster.sh("cat $PBS_HOME/server_priv/accounting/*").lines().toList());
    }

    static Records parse(List<String> runs, List<String> stretches, List<String> log) {
        return new Records(
                split(runs, "\\|")
                        .map(row -> new Run(
                                row[0],
                                Integer.parseInt(row[1]),
                                row[2].equals("requeued"),
                                row[3],
                                Integer.parseInt(row[4]),
                                Long.parseLong(row[5])))
                        .collect(Collectors.groupingBy(Run::job)),
                split(stretches, "\\|")
                        .map(row -> new Stretch(
                                row[0],
                                Integer.parseInt(row[1]),
                                row[2],
                                Integer.parseInt(row[3]),
                                row[4].equals("null") ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(row[4]))))
                        .toList(),
                split(log, ";")
                        .collect(Collectors.groupingBy(
                                line -> line[2].replaceFirst("\\..*", ""),
                                Collectors.mapping(line -> line[1], Collectors.joining()))));
    }

    List<Run> of(String job) {
        return runs.getOrDefault(job, List.of());
    }

    long requeues(String job) {
        return of(job).stream().filter(Run::requeued).count();
    }

    private static Stream<String[]> split(List<String> lines, String separator) {
        return lines.stream().map(line -> line.split(separator, -1));
    }
}
