package org.partita.commands.stream;

import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.invocation.CatchableSignal;
import org.partita.commands.invocation.Invocation;
import org.partita.core.json.Json;

/**
 * An event loop that lets a command wait for many events at once without occupying a thread. Its steps run one at a
 * time.
 */
public final class CommandEventLoop {
    private final CommandContext context;
    private final Queue<Runnable> readySteps = new ConcurrentLinkedQueue<>();
    private final Set<Runnable> cancellations = ConcurrentHashMap.newKeySet();
    private final Set<JobStreamClient> openStreams = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Boolean> wakeUp = new CompletableFuture<>();
    private volatile @Nullable Supplier<NextStep> finalStep;

    /** Saves a checkpoint, so that the command is restarted with this state if its agent dies. */
    public CommandEventLoop(CommandContext context, Object state) {
        this.context = context;
        checkpoint(state);
        context.invocation().disableReplay();
        if (context.invocation().restoredCheckpoint().isPresent()) {
            context.printError("the agent was restarted; data in transit may have been lost or repeated");
        }
        var unused = context.invocation().disconnected().thenCompose(gone -> cancelAndCloseAll());
    }

    void checkpoint(Object state) {
        context.invocation().checkpoint(Json.bytes(state), Invocation.AGENT_RECONNECT_TIMEOUT);
    }

    CommandContext context() {
        return context;
    }

    /** Queues a step when an event has succeeded or failed. */
    void onComplete(CompletableFuture<?> event, Runnable step) {
        Runnable cancellation = () -> event.cancel(false);
        cancellations.add(cancellation);
        var unused = event.whenComplete((result, failure) -> {
            cancellations.remove(cancellation);
            post(step);
        });
    }

    void onSignal(Set<CatchableSignal> signals, Consumer<CatchableSignal> step) {
        context.invocation().onSignal(signals, signal -> post(() -> step.accept(signal)));
    }

    /** Ends the loop with this step on any signal that would have killed the command. */
    public void onTerminatingSignal(Function<CatchableSignal, NextStep> step) {
        onSignal(CatchableSignal.TERMINATING, signal -> end(() -> step.apply(signal)));
    }

    void register(JobStreamClient stream) {
        openStreams.add(stream);
    }

    void close(JobStreamClient stream) {
        if (finalStep == null) {
            onComplete(stream.close(), () -> openStreams.remove(stream));
        }
    }

    /** Ends the loop: the streams that are still open are closed, and the command continues with this step. */
    public void end(Supplier<NextStep> step) {
        finalStep = step;
    }

    /** Runs the loop. A command returns this result once it has opened its streams. */
    public NextStep run() {
        wakeUp = new CompletableFuture<>();
        for (int steps = readySteps.size(); steps > 0 && finalStep == null; steps--) {
            readySteps.remove().run();
        }
        Supplier<NextStep> last = finalStep;
        if (last != null) {
            return NextStep.after(cancelAndCloseAll(), last);
        }
        if (!readySteps.isEmpty()) {
            wakeUp.complete(true);
        }
        return NextStep.after(wakeUp, this::run);
    }

    private void post(Runnable step) {
        readySteps.add(step);
        wakeUp.complete(true);
    }

    private CompletableFuture<?> cancelAndCloseAll() {
        List.copyOf(cancellations).forEach(Runnable::run);
        List<JobStreamClient> left = List.copyOf(openStreams);
        openStreams.clear();
        return CompletableFuture.allOf(left.stream().map(JobStreamClient::close).toArray(CompletableFuture<?>[]::new));
    }
}
