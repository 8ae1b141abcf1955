package org.partita.tests.chaos;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.TestPostgres;

/**
 * The cluster's own records of what it ran.
 *
 * @param runs each job's runs, in order
 * @param log the record types of each job's lines in the accounting log, in order
 */
record ClusterRecords(Map<String, List<Run>> runs, List<UsageRow> intervals, Map<String, String> log) {
    record Run(String job, int number, boolean requeued, String status, int cpus, long seconds) {}

    record UsageRow(String job, int run, String node, int cpus, OptionalLong seconds) {}

    static ClusterRecords of(RealCluster cluster) {
        return parse(
                TestPostgres.query(
                        cluster,
                        "SELECT job, run, ending, exit_status, ncpus, walltime_seconds FROM partita.run_history ORDER BY run"),
                TestPostgres.query(
                        cluster,
                        "SELECT job, run, node, ncpus, extract(epoch FROM ended_at - started_at)::bigint FROM partita.usage_history"),
                cluster.sh("cat $PBS_HOME/server_priv/accounting/*").lines().toList());
    }

    static ClusterRecords parse(List<String> runs, List<String> intervals, List<String> log) {
        return new ClusterRecords(
                split(runs, "\\|")
                        .map(row -> new Run(
                                row[0],
                                Integer.parseInt(row[1]),
                                row[2].equals("requeued"),
                                row[3],
                                Integer.parseInt(row[4]),
                                Long.parseLong(row[5])))
                        .collect(Collectors.groupingBy(Run::job)),
                split(intervals, "\\|")
                        .map(row -> new UsageRow(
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
