package org.partita.tests.benchmark;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;
import org.partita.core.api.HealthStatus;
import org.partita.core.json.Json;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;

/** Takes and prints measurements. */
final class Measurements {
    private Measurements() {}

    static void print(String what, double value, String unit) {
        System.out.printf("%-72s %,10." + (value < 100 ? 2 : 0) + "f %s%n", what, value, unit);
    }

    static double timeSeconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }

    static void awaitLong(Callable<Boolean> condition) {
        longWait().until(condition);
    }

    private static ConditionFactory longWait() {
        return await().atMost(Duration.ofMinutes(10))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50));
    }

    /** Runs a command several times, and returns the milliseconds that each run took, in ascending order. */
    static double[] timeCommandMillis(RealCluster cluster, int runs, String command) {
        cluster.write("timed.sh", """
                for _ in $(seq %d); do before=$EPOCHREALTIME; %s >/dev/null || exit; echo "$before $EPOCHREALTIME"; done
                """.formatted(runs, command));
        return cluster.sh("LC_ALL=C bash timed.sh")
                .lines()
                .map(line -> line.split(" ", -1))
                .mapToDouble(times -> 1000 * (Double.parseDouble(times[1]) - Double.parseDouble(times[0])))
                .sorted()
                .toArray();
    }

    static double medianMillis(RealCluster cluster, String command) {
        return timeCommandMillis(cluster, 21, command)[10];
    }

    /** Returns the server's heap use after a full garbage collection. */
    static double heapMebibytes(RealCluster cluster) {
        return heapMebibytes(cluster, "server");
    }

    static double heapMebibytes(RealCluster cluster, String role) {
        long pid = cluster.daemons(role).values().iterator().next().pid();
        String total =
                cluster.sh(System.getProperty("java.home") + "/bin/jcmd " + pid + " GC.class_histogram | tail -1");
        return Long.parseLong(total.split("\\s+", -1)[2]) / (double) (1 << 20);
    }

    /**
     * Kills the server, and prints the seconds until a new one accepts jobs, and until all its moms and schedulers have
     * reconnected.
     */
    static void timeServerRestart(RealCluster cluster, int moms, String when, Runnable onceWritable) {
        cluster.kill("server");
        CompletableFuture<String> up = CompletableFuture.supplyAsync(() -> cluster.sh("partita up"));
        double writable = secondsUntil(cluster, HealthStatus::writable);
        onceWritable.run();
        double whole = writable
                + secondsUntil(
                        cluster,
                        healthStatus -> healthStatus.writable()
                                && healthStatus.nodesUp() == moms
                                && healthStatus.schedulersMissing() == 0);
        print("A new server takes jobs, " + when, writable, "s");
        print("It has every mom and scheduler, " + when, whole, "s");
        up.join();
    }

    private static double secondsUntil(RealCluster cluster, Predicate<HealthStatus> reached) {
        RestTestClient anyone = new RestTestClient(cluster.url(), List.of());
        return timeSeconds(() -> longWait()
                .ignoreExceptions()
                .until(() -> reached.test(Json.read(anyone.get("health").text(), HealthStatus.class))));
    }
}
