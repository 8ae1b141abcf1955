package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.RealCluster;

/** Measures the time from starting pbs_rsub until it prints CONFIRMED, with one scheduler and then with eight. */
class ReservationBenchmark {
    private static final int SCHEDULERS = 8;
    private static final int REQUESTS = 200;
    private static final String SCRIPT = """
        for i in $(seq %d); do
          start=$(date -d "+$i hours" +%%Y%%m%%d%%H%%M); before=$EPOCHREALTIME
          answer=$(pbs_rsub -I 30 -R "$start" -D 600 -l select=1:ncpus=4)
          echo "$before $EPOCHREALTIME $answer"
        done
        pbs_rdel $(pbs_rstat -B | cut -d' ' -f3)
        """.formatted(REQUESTS);

    @Test
    void confirm() {
        try (RealCluster cluster = RealCluster.started("--nodes " + SCHEDULERS + " --ncpus 4")) {
            cluster.write("ask.sh", SCRIPT);
            measure(cluster, "1 scheduler, just started");
            measure(cluster, "1 scheduler, warm");
            for (int i = 1; i < SCHEDULERS; i++) {
                cluster.qmgr(
                        "set node node" + i + " partition=p" + i,
                        "create sched s" + i + " partition=p" + i + ",scheduling=true");
            }
            cluster.sh("partita up");
            measure(cluster, SCHEDULERS + " schedulers, just started");
            measure(cluster, SCHEDULERS + " schedulers, warm");
        }
    }

    private static void measure(RealCluster cluster, String label) {
        List<String> lines = cluster.sh("LC_ALL=C bash ask.sh").lines().toList();
        assertThat(lines).hasSize(REQUESTS).allMatch(line -> line.endsWith(" CONFIRMED"));
        double[] millis = lines.stream()
                .map(line -> line.split(" ", -1))
                .mapToDouble(words -> 1000 * (Double.parseDouble(words[1]) - Double.parseDouble(words[0])))
                .sorted()
                .toArray();
        System.out.printf(
                "%s: median %.0f ms, 95th percentile %.0f ms%n",
                label, millis[REQUESTS / 2], millis[REQUESTS * 95 / 100]);
    }
}
