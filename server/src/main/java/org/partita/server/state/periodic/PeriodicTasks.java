package org.partita.server.state.periodic;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.partita.server.state.StateCommand;
import org.partita.server.state.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the features' time-driven work on the writer's thread. */
public final class PeriodicTasks {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTasks.class);

    private final Writer writer;
    private final BooleanSupplier isStandby;
    private final Map<TickPhase, List<Runnable>> byPhase = new EnumMap<>(TickPhase.class);
    private long ticks;

    public PeriodicTasks(Writer writer, BooleanSupplier isStandby) {
        this.writer = writer;
        this.isStandby = isStandby;
    }

    /** Returns a task that is skipped while its previous run is in progress. The name completes "Cannot ..." in the log. */
    public static Runnable nonOverlapping(String name, Supplier<Future<?>> work) {
        return new Runnable() {
            private Future<?> latest = Future.succeededFuture();

            @Override
            public void run() {
                if (latest.isComplete()) {
                    latest = work.get().onFailure(failure -> LOG.warn("Cannot {}: {}", name, failure.getMessage()));
                }
            }
        };
    }

    public void everySecond(TickPhase phase, Runnable task) {
        byPhase.computeIfAbsent(phase, first -> new ArrayList<>()).add(task);
    }

    public void everyMinute(TickPhase phase, Runnable task) {
        everySecond(phase, () -> {
            if (ticks % 60 == 0) {
                task.run();
            }
        });
    }

    /** Each second, executes a command again and again for as long as it answers that there is more to do. */
    public void executeEverySecond(TickPhase phase, Supplier<StateCommand<Boolean>> command) {
        everySecond(phase, () -> executeUntilDone(command.get()));
    }

    /** Call this once a second. */
    public void tick() {
        ticks++;
        run(TickPhase.ALWAYS);
        if (writer.epoch() > 0 && !isStandby.getAsBoolean()) {
            run(TickPhase.WHILE_ACTIVE);
        }
        if (writer.isWritable()) {
            run(TickPhase.MEASURE);
            run(TickPhase.DEADLINES);
            run(TickPhase.FOLLOW_UP);
        }
    }

    private void run(TickPhase phase) {
        byPhase.getOrDefault(phase, List.of()).forEach(Runnable::run);
    }

    private void executeUntilDone(StateCommand<Boolean> slice) {
        writer.execute(slice).onSuccess(more -> {
            if (more) {
                executeUntilDone(slice);
            }
        });
    }
}
