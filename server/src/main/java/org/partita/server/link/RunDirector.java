package org.partita.server.link;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Notice;
import org.partita.core.wire.OutputGroup;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.partita.server.machine.Payload;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.job.RecordFrozenTime;
import org.partita.server.machine.node.RunVanished;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the runs on connected moms in step with the committed state. Orders follow from changes; none is remembered. */
final class RunDirector {
    /** What a sister has to clean up in, beyond the kill delay. */
    static final long SISTER_PATIENCE_SECONDS = 60;

    private static final Logger LOG = LoggerFactory.getLogger(RunDirector.class);

    private final Writer writer;
    private final LongFunction<Future<Optional<Payload>>> payloads;
    private final Function<String, Optional<MomSession>> sessions;
    private final NodeHealth health;
    private final OutputGroups outputs = new OutputGroups();
    private final Map<RunId, Crew> crews = new HashMap<>();

    /** When each run whose script has ended stops waiting for its sisters. */
    private final Map<RunId, Long> deadlines = new HashMap<>();

    /** The latest repair for each mom, until someone takes them. */
    private final Map<String, String> repairs = new HashMap<>();

    RunDirector(
            Writer writer,
            NodeHealth health,
            LongFunction<Future<Optional<Payload>>> payloads,
            Function<String, Optional<MomSession>> sessions) {
        this.writer = writer;
        this.payloads = payloads;
        this.sessions = sessions;
        this.health = health;
    }

    Map<String, String> stuckStarts() {
        return health.stuck();
    }

    Optional<FromMom.Sample> sample(Job job) {
        return Optional.ofNullable(crews.get(job.runId())).flatMap(Crew::sample);
    }

    void giveUpSisters() {
        List.copyOf(deadlines.keySet()).forEach(this::conclude);
    }

    boolean pass(Job job, Notice notice) {
        List<String> moms = job.activeRun().orElseThrow().placement().moms();
        (notice instanceof Notice.Message ? moms.subList(0, 1) : moms)
                .forEach(mom -> settled(mom).ifPresent(session -> session.send(new ToMom.Tell(job.runId(), notice))));
        return settled(moms.get(0)).isPresent();
    }

    Map<String, String> takeRepairs() {
        Map<String, String> taken = Map.copyOf(repairs);
        repairs.clear();
        return taken;
    }

    void committed(Committed change) {
        change.jobAfter().ifPresent(job -> outputs.submitted(job.id()));
        Job before = change.jobBefore();
        Job after = change.jobAfter().filter(job -> job.activeRun().isPresent()).orElse(null);
        if (after != null && (before == null || !before.state().equals(after.state()))) {
            direct(sessionsOf(after), after, before != null && before.runId().equals(after.runId()));
        } else if (after != null && before != null && !before.request().equals(after.request())) {
            pass(after, Notice.Limits.of(after.request()));
        } else if (after == null && before != null && before.activeRun().isPresent()) {
            crews.remove(before.runId());
            outputs.leave(before, writer.now());
            deadlines.remove(before.runId());
            sessionsOf(before).forEach(session -> session.send(new ToMom.Forget(before.runId())));
        }
    }

    void forgetAll() {
        crews.clear();
        outputs.forgetRuns();
        deadlines.clear();
    }

    void compare(MomSession session, FromMom.Roll roll) {
        session.rolls
                .lasting(roll, jobsOf(session), this::crew, writer.now())
                .forEach(difference -> repair(session, roll, difference));
    }

    private void repair(MomSession session, FromMom.Roll roll, RollCheck.Difference difference) {
        RunId run = difference.run();
        String node = session.node();
        String what = "run " + run.attempt() + " of job " + writer.view().idOf(run.job()) + " "
                + difference.fault().text();
        LOG.warn("On node {}, {}", node, what);
        repairs.put(node, what);
        switch (difference.fault()) {
            case UNWANTED -> session.send(new ToMom.Forget(run));
            case END_UNHEARD ->
                roll.ended().stream().filter(end -> end.run().equals(run)).forEach(end -> ended(session, end));
            case NEVER_ARRIVED -> activeJob(run).ifPresent(job -> direct(List.of(session), job, false));
            case DISOBEYED -> activeJob(run).ifPresent(job -> direct(List.of(session), job, true));
            case VANISHED -> writer.execute(new RunVanished(node, run));
        }
    }

    void sampled(MomSession session, FromMom.Sample sample) {
        if (sample.orphanedSeconds() > 0) {
            jobOf(session, sample.run())
                    .filter(job -> crew(job).isFirst(session.node()))
                    .flatMap(Job::activeRun)
                    .filter(run -> sample.orphanedSeconds() > run.reportedFrozenSeconds())
                    .ifPresent(run -> writer.execute(new RecordFrozenTime(session.node(), sample)));
        }
        jobOf(session, sample.run())
                .filter(job -> !crew(job).wasSeenOn(session.node()))
                .ifPresent(job -> health.started(session.node(), job));
        jobOf(session, sample.run())
                .filter(job -> crew(job).heard(session.node(), sample))
                .ifPresent(job -> launch(
                        sessionsOf(job).stream()
                                .filter(each -> crew(job).isFirst(each.node()))
                                .toList(),
                        job));
    }

    /** The end on any one node stops the run on the others. */
    void ended(MomSession session, FromMom.Ended ended) {
        jobOf(session, ended.run()).ifPresent(job -> {
            Crew crew = crew(job);
            boolean areStopped = crew.isEnding() || job.state() instanceof JobState.Exiting;
            if (!crew.wasSeenOn(session.node()) && !crew.hasEnded(session.node())) {
                health.ended(session.node(), job, ended);
            }
            crew.heard(session.node(), ended);
            if (!areStopped) {
                sessionsOf(job).stream()
                        .filter(other -> !other.equals(session))
                        .forEach(other -> other.send(stop(job)));
            }
            if (crew.hasFirstEnded()) {
                deadlines.putIfAbsent(crew.run(), writer.now() + killDelaySeconds(job) + SISTER_PATIENCE_SECONDS);
                conclude(crew.run());
            }
        });
    }

    private void conclude(RunId run) {
        Job job = activeJob(run).orElse(null);
        Long deadline = deadlines.get(run);
        if (job == null
                || deadline == null
                || (writer.now() < deadline && crew(job).unendedSisters().anyMatch(this::isUp))) {
            return;
        }
        deadlines.remove(run);
        FromMom.Ended end = crew(job).end(job);
        String first = job.activeRun().orElseThrow().placement().firstMom();
        List<String> failed = crew(job).failedMoms();
        writer.execute(step -> Endings.reported(step, first, end, failed))
                .onFailure(failure -> sessions.apply(first).ifPresent(session -> session.drop(failure)));
    }

    void reconcile(MomSession session) {
        Set<RunId> known = session.hello.known();
        known.stream().filter(run -> jobOf(session, run).isEmpty()).forEach(run -> session.send(new ToMom.Forget(run)));
        session.settled = true;
        session.hello.ended().forEach(ended -> ended(session, ended));
        jobsOf(session).forEach(job -> direct(List.of(session), job, known.contains(job.runId())));
    }

    private List<Job> jobsOf(MomSession session) {
        return writer.view().jobsOfMom(session.node()).stream()
                .filter(job -> jobOf(session, job.runId()).isPresent())
                .toList();
    }

    private void direct(List<MomSession> moms, Job job, boolean theyHaveIt) {
        outputs.join(writer.view(), job);
        if (job.state() instanceof JobState.Exiting || crew(job).isEnding()) {
            moms.forEach(session -> session.send(stop(job)));
        } else if (theyHaveIt) {
            moms.forEach(session -> sendPause(session, job));
            // They may have changed while a mom was away.
            Notice.Limits limits = Notice.Limits.of(job.request());
            if (!limits.seconds().isEmpty()) {
                moms.forEach(session -> session.send(new ToMom.Tell(job.runId(), limits)));
            }
        } else {
            Crew crew = crew(job);
            launch(
                    moms.stream()
                            .filter(session -> !crew.isFirst(session.node()) || crew.haveSistersJoined())
                            .toList(),
                    job);
        }
    }

    private ToMom stop(Job job) {
        return new ToMom.Stop(
                job.runId(),
                job.state() instanceof JobState.Exiting exiting
                        ? exiting.requeue()
                        : job.spec().rerunnable() && crew(job).isInterrupted());
    }

    private static void sendPause(MomSession session, Job job) {
        session.send(new ToMom.Pause(job.runId(), Pace.of(job.activeRun().orElseThrow())));
    }

    private void launch(List<MomSession> moms, Job job) {
        if (!moms.isEmpty()) {
            Future<?> loading = payloads.apply(job.id())
                    .onComplete(
                            payload -> payload.ifPresent(
                                    loaded -> moms.forEach(session -> launch(session, job.runId(), loaded))),
                            failure -> moms.forEach(session -> session.drop(failure)));
            moms.forEach(session -> session.rolls.excuse(job.runId(), loading.compose(sent -> session.peer.flushed())));
        }
    }

    /** Looks at the job again, since a start that followed its own Stop or Forget would run a deleted job. */
    private void launch(MomSession session, RunId run, Payload payload) {
        Job job = jobOf(session, run).orElse(null);
        if (job != null
                && job.state() instanceof JobState.Running running
                && !crew(job).isEnding()) {
            Placement placement = running.run().placement();
            int chunk =
                    placement.parts().stream().map(Placement.Part::mom).toList().indexOf(session.node());
            session.send(new ToMom.Start(new Launch(
                    run,
                    JobIds.format(job.id(), writer.view().server().name()),
                    job.queue(),
                    job.spec(),
                    placement,
                    chunk,
                    killDelaySeconds(job),
                    job.runCount() - job.falseStarts() > 1,
                    session.hello.protocol() < OutputGroup.SINCE_PROTOCOL ? null : outputs.join(writer.view(), job),
                    payload.input(),
                    chunk == 0 ? payload.script() : Script.NONE)));
            if (running.run().isSuspended()) {
                sendPause(session, job);
            }
        }
    }

    private long killDelaySeconds(Job job) {
        boolean borrows = !job.activeRun().orElseThrow().placement().lenders().isEmpty();
        return Math.min(
                writer.view().queueOf(job).killDelaySeconds(),
                borrows ? Lending.KILL_DELAY_SECONDS : Integer.MAX_VALUE);
    }

    /** The job, if this is its present run and this mom has a part in it. */
    private Optional<Job> jobOf(MomSession session, RunId run) {
        return activeJob(run).filter(job -> crew(job).includes(session.node()));
    }

    private Optional<Job> activeJob(RunId run) {
        return writer.view()
                .job(run.job())
                .filter(job -> job.activeRun().isPresent() && job.runId().equals(run));
    }

    private Crew crew(Job job) {
        return crews.computeIfAbsent(job.runId(), run -> new Crew(job));
    }

    private List<MomSession> sessionsOf(Job job) {
        return job.activeRun().stream()
                .flatMap(run -> run.placement().moms().stream())
                .flatMap(mom -> settled(mom).stream())
                .toList();
    }

    boolean isUp(String node) {
        return writer.view().node(node).filter(Node::up).isPresent();
    }

    Optional<MomSession> settled(String node) {
        return sessions.apply(node).filter(session -> session.settled);
    }
}
