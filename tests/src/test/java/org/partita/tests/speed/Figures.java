package org.partita.tests.speed;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;
import org.partita.core.api.Health;
import org.partita.core.json.Json;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Rest;

/** Takes and prints measurements. */
final class Figures {
    private Figures() {}

    static void print(String what, double value, String unit) {
        System.out.printf("%-72s %,10." + (value < 100 ? 2 : 0) + "f %s%n", what, value, unit);
    }

    static double seconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }

    static void awaitLong(Callable<Boolean> condition) {
        patiently().until(condition);
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(10))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50));
    }

    /** The milliseconds that each of several runs of a command took, the shortest first. */
    static double[] millisOf(Cluster cluster, int runs, String command) {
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

    static double medianMillis(Cluster cluster, String command) {
        return millisOf(cluster, 21, command)[10];
    }

    /** What the server's heap holds after a full collection. */
    static double heapMebibytes(Cluster cluster) {
        return heapMebibytes(cluster, "server");
    }

    static double heapMebibytes(Cluster cluster, String role) {
        long pid = cluster.daemons(role).values().iterator().next().pid();
        String total =
                cluster.sh(System.getProperty("java.home") + "/bin/jcmd " + pid + " GC.class_histogram | tail -1");
        return Long.parseLong(total.split("\\s+", -1)[2]) / (double) (1 << 20);
    }

    /** Kills the server, and prints the seconds until a new one takes jobs, and until it has all its moms and schedulers too. */
    static void restart(Cluster cluster, int moms, String when, Runnable onceWritable) {
        cluster.kill("server");
        CompletableFuture<String> up = CompletableFuture.supplyAsync(() -> cluster.sh("partita up"));
        double writable = secondsUntil(cluster, Health::writable);
        onceWritable.run();
        double whole = writable
                + secondsUntil(
                        cluster,
                        health -> health.writable() && health.nodesUp() == moms && health.schedulersMissing() == 0);
        print("A new server takes jobs, " + when, writable, "s");
        print("It has every mom and scheduler, " + when, whole, "s");
        up.join();
    }

    private static double secondsUntil(Cluster cluster, Predicate<Health> reached) {
        Rest anyone = new Rest(cluster.url(), List.of());
        return seconds(() -> patiently()
                .ignoreExceptions()
                .until(() -> reached.test(Json.read(anyone.get("health").text(), Health.class))));
    }
}
