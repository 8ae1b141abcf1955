package org.partita.tests.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.partita.core.fixture.Build;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.request.Request;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.partita.server.link.MomLinks;

/** A mom whose jobs are the seconds that their scripts name. A stopped job takes all of its kill delay to go. */
final class FakeMom {
    private record Fate(long at, FromMom.Cause cause, long killDelay) {}

    private final String node;
    private final LongSupplier clock;
    private final Map<RunId, Fate> running = new LinkedHashMap<>();
    private final Map<RunId, FromMom.Ended> ended = new LinkedHashMap<>();
    private final Map<RunId, Pace> paused = new HashMap<>();
    private final Set<RunId> stopping = new HashSet<>();
    private Wire<FromMom, ToMom> wire;

    FakeMom(String node, LongSupplier clock) {
        this.node = node;
        this.clock = clock;
    }

    void dial(MomLinks server) {
        wire = new Wire<>(FromMom.class, ToMom.class, this::obey);
        server.accept(wire.serverEnd());
        wire.sendUp(new FromMom.Hello(
                node, Build.hardware(node), List.copyOf(running.keySet()), List.copyOf(ended.values())));
    }

    Wire<FromMom, ToMom> wire() {
        return wire;
    }

    void callRoll() {
        wire.sendUp(new FromMom.Roll(
                running.keySet().stream()
                        .map(run ->
                                new FromMom.Going(run, paused.getOrDefault(run, Pace.RUNNING), stopping.contains(run)))
                        .toList(),
                List.copyOf(ended.values())));
    }

    Set<RunId> running() {
        return running.keySet();
    }

    void endDueJobs() {
        for (Map.Entry<RunId, Fate> run : List.copyOf(running.entrySet())) {
            Fate fate = run.getValue();
            if (paused.containsKey(run.getKey())) {
                running.put(run.getKey(), new Fate(fate.at() + 1, fate.cause(), fate.killDelay()));
            } else if (run.getValue().at() <= clock.getAsLong()) {
                end(run.getKey(), run.getValue().cause());
            }
        }
    }

    private void obey(ToMom order) {
        if (order instanceof ToMom.Start start
                && !ended.containsKey(start.launch().run())) {
            running.putIfAbsent(start.launch().run(), fateOf(start.launch()));
            if (start.launch().isSister()) {
                wire.sendUp(new FromMom.Progress(
                        List.of(new FromMom.Sample(start.launch().run(), 1, "/", Usage.NONE))));
            }
        } else if (order instanceof ToMom.Pause pause) {
            if (pause.pace() == Pace.RUNNING) {
                paused.remove(pause.run());
            } else {
                paused.put(pause.run(), pause.pace());
            }
        } else if (order instanceof ToMom.Stop stop) {
            paused.remove(stop.run());
            stopping.add(stop.run());
            Fate fate = running.get(stop.run());
            if (fate != null && fate.killDelay() > 0) {
                running.put(
                        stop.run(),
                        new Fate(
                                Math.min(fate.at(), clock.getAsLong() + fate.killDelay()),
                                FromMom.Cause.STOPPED,
                                fate.killDelay()));
            } else if (!ended.containsKey(stop.run())) {
                end(stop.run(), FromMom.Cause.STOPPED);
            }
        } else if (order instanceof ToMom.Forget forget) {
            running.remove(forget.run());
            ended.remove(forget.run());
        }
    }

    private Fate fateOf(Launch launch) {
        if (launch.isSister()) {
            return new Fate(clock.getAsLong() + Request.FIVE_YEARS, FromMom.Cause.STOPPED, 0);
        }
        long seconds = Long.parseLong(new String(launch.script().bytes(), UTF_8).strip());
        long walltime = launch.spec().request().longestSeconds();
        return new Fate(
                clock.getAsLong() + Math.min(seconds, walltime),
                seconds > walltime ? FromMom.Cause.EXCEEDED : FromMom.Cause.EXITED,
                launch.killDelaySeconds());
    }

    private void end(RunId run, FromMom.Cause cause) {
        running.remove(run);
        FromMom.Ended report = new FromMom.Ended(
                run, cause, cause == FromMom.Cause.EXITED ? 0 : 271, Usage.NONE, clock.getAsLong(), null);
        ended.put(run, report);
        wire.sendUp(report);
    }
}
