package org.partita.mom.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/** Follows the load average between $max_load, above which a node is busy, and $ideal_load, below which it is free again. */
public final class LoadLimit {
    private final int cpus;
    private final DoubleSupplier loadAverage;
    private boolean isBusy;

    public LoadLimit(int cpus, DoubleSupplier loadAverage) {
        this.cpus = cpus;
        this.loadAverage = loadAverage;
    }

    /** The average over one minute, or 0 on a host that hides it. */
    public static double ofThisHost() {
        try {
            return Double.parseDouble(Files.readString(Path.of("/proc/loadavg")).split(" ", 2)[0]);
        } catch (IOException | NumberFormatException e) {
            return 0;
        }
    }

    /** Says why the node is busy now. The words do not change with the load, since the server stores them. */
    public Optional<String> check(MomConfig config) {
        Optional<Double> ideal = config.last(MomConfig.IDEAL_LOAD);
        Optional<Double> max = config.last(MomConfig.MAX_LOAD).or(() -> ideal.map(given -> Math.max(given, cpus)));
        if (max.isEmpty()) {
            isBusy = false;
            return Optional.empty();
        }
        double low = Math.min(max.get(), ideal.orElse(max.get()));
        double load = loadAverage.getAsDouble();
        isBusy = load > max.get() || (isBusy && load >= low);
        return isBusy
                ? Optional.of(
                        "its load went above $max_load " + max.get() + ", and no job starts until it is below " + low)
                : Optional.empty();
    }
}
