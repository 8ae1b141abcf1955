package org.partita.commands.stream;

import java.time.Duration;
import java.util.EnumSet;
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
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.invocation.Signal;
import org.partita.core.json.Json;

/** Lets a command wait for many things at once and hold no thread. Its steps run one at a time. */
public final class Pump {
    private static final Set<Signal> ENDING =
            EnumSet.of(Signal.HANGUP, Signal.INTERRUPT, Signal.QUIT, Signal.TERMINATE);

    /** Long, since a host may have thousands of such commands and no room for a JVM for each. */
    private static final Duration WAIT_FOR_AGENT = Duration.ofMinutes(10);

    private final Call call;
    private final Queue<Runnable> due = new ConcurrentLinkedQueue<>();
    private final Set<Runnable> cancellations = ConcurrentHashMap.newKeySet();
    private final Set<Conduit> open = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Boolean> wake = new CompletableFuture<>();
    private volatile @Nullable Supplier<Next> ending;

    /** From now on the command is run again, with this state, if its agent dies. */
    public Pump(Call call, Object state) {
        this.call = call;
        checkpoint(state);
        call.invocation().forgoReplay();
        if (call.invocation().resumed().isPresent()) {
            call.complain("the agent was restarted; data in transit may have been lost or repeated");
        }
        var unused = call.invocation().gone().thenCompose(gone -> release());
    }

    void checkpoint(Object state) {
        call.invocation().checkpoint(Json.bytes(state), WAIT_FOR_AGENT);
    }

    Call call() {
        return call;
    }

    /** Takes a step when an event has succeeded or failed. */
    void when(CompletableFuture<?> event, Runnable step) {
        Runnable cancellation = () -> event.cancel(false);
        cancellations.add(cancellation);
        var unused = event.whenComplete((result, failure) -> {
            cancellations.remove(cancellation);
            post(step);
        });
    }

    void onSignal(Set<Signal> signals, Consumer<Signal> step) {
        call.invocation().onSignal(signals, signal -> post(() -> step.accept(signal)));
    }

    /** Ends with this step on any signal that would have killed the command. */
    public void onEndingSignal(Function<Signal, Next> step) {
        onSignal(ENDING, signal -> end(() -> step.apply(signal)));
    }

    void opening(Conduit conduit) {
        open.add(conduit);
    }

    void close(Conduit conduit) {
        if (ending == null) {
            when(conduit.close(), () -> open.remove(conduit));
        }
    }

    /** Closes what is still open, and goes on with this step. */
    public void end(Supplier<Next> step) {
        ending = step;
    }

    /** What the command returns, once it has set things going. */
    public Next run() {
        wake = new CompletableFuture<>();
        for (int steps = due.size(); steps > 0 && ending == null; steps--) {
            due.remove().run();
        }
        Supplier<Next> last = ending;
        if (last != null) {
            return Next.after(release(), last);
        }
        if (!due.isEmpty()) {
            wake.complete(true);
        }
        return Next.after(wake, this::run);
    }

    private void post(Runnable step) {
        due.add(step);
        wake.complete(true);
    }

    private CompletableFuture<?> release() {
        List.copyOf(cancellations).forEach(Runnable::run);
        List<Conduit> left = List.copyOf(open);
        open.clear();
        return CompletableFuture.allOf(left.stream().map(Conduit::close).toArray(CompletableFuture<?>[]::new));
    }
}
