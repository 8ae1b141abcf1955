package org.partita.server.link;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.RunId;
import org.partita.core.link.Peer;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Launch;
import org.partita.core.wire.ToMom;
import org.partita.server.machine.Payload;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.node.HookReported;
import org.partita.server.machine.node.MomArrived;
import org.partita.server.machine.node.MomsLeft;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each connected mom in step with the committed state. Orders follow from changes; none is remembered. */
public final class MomLinks implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(MomLinks.class);

    private final Writer writer;
    private final LongFunction<Future<Optional<Payload>>> payloads;
    private final Map<String, Session> sessions = new HashMap<>();
    private final Map<Long, FromMom.Sample> samples = new HashMap<>();

    /** A mom that has said hello. It gets orders once that has been committed. */
    private static final class Session {
        final Peer<FromMom, ToMom> peer;
        final FromMom.Hello hello;
        boolean settled;

        Session(Peer<FromMom, ToMom> peer, FromMom.Hello hello) {
            this.peer = peer;
            this.hello = hello;
        }
    }

    public MomLinks(Writer writer, LongFunction<Future<Optional<Payload>>> payloads) {
        this.writer = writer;
        this.payloads = payloads;
    }

    public void accept(Peer<FromMom, ToMom> peer) {
        peer.onMessage(first -> {
            if (first instanceof FromMom.Hello hello && admits(hello)) {
                open(new Session(peer, hello));
            } else {
                peer.close();
            }
        });
    }

    public void dismissAll() {
        List.copyOf(sessions.values()).forEach(session -> session.peer.send(new ToMom.Quit()));
    }

    public int connectedCount() {
        return (int)
                sessions.values().stream().filter(session -> session.settled).count();
    }

    /** The latest word on a running job. */
    public Optional<FromMom.Sample> sample(Job job) {
        return Optional.ofNullable(samples.get(job.id()))
                .filter(sample -> sample.run().equals(job.runId()));
    }

    /** Marks down the nodes that count as up and have no link, as after a restart of the server. */
    public void markAbsentDown() {
        List<String> absent = writer.view()
                .nodes()
                .filter(node -> node.up() && !sessions.containsKey(node.name()))
                .map(Node::name)
                .toList();
        if (!absent.isEmpty()) {
            writer.execute(new MomsLeft(absent));
        }
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {
            if (change.change().isOf(Kind.HOOK)) {
                sessions.values().forEach(this::sendHooks);
            }
            Job before = change.jobBefore();
            Job after =
                    change.jobAfter().filter(job -> job.activeRun().isPresent()).orElse(null);
            if (after != null && (before == null || !before.state().equals(after.state()))) {
                momOf(after)
                        .ifPresent(session -> direct(
                                session, after, before != null && before.runId().equals(after.runId())));
            } else if (after == null && before != null && before.activeRun().isPresent()) {
                samples.remove(before.id());
                momOf(before).ifPresent(session -> session.peer.send(new ToMom.Forget(before.runId())));
            } else if (change.change() instanceof Change.Put put && put.object() instanceof Node node && !node.up()) {
                // The node was deleted and made again under a connected mom, which has to say hello anew.
                settled(node.name()).ifPresent(session -> session.peer.close());
            }
        }
    }

    @Override
    public void reloaded() {
        List<Session> all = List.copyOf(sessions.values());
        sessions.clear();
        samples.clear();
        all.forEach(session -> session.peer.close());
    }

    /** The same mom may dial again before its old link is seen to be dead. A different one may not take its name. */
    private boolean admits(FromMom.Hello hello) {
        Session present = sessions.get(hello.node());
        boolean admitted = present == null
                || present.hello.hardware().life().equals(hello.hardware().life());
        if (!admitted) {
            LOG.warn("Refusing a second mom for node {}", hello.node());
        }
        return admitted;
    }

    private void open(Session session) {
        String node = session.hello.node();
        Session replaced = sessions.put(node, session);
        if (replaced != null) {
            replaced.peer.close();
        }
        session.peer.onMessage(message -> received(session, message));
        session.peer.onClose(() -> {
            if (sessions.remove(node, session)) {
                LOG.warn("Lost the mom of {}", node);
                writer.execute(new MomsLeft(List.of(node)));
            }
        });
        sendHooks(session);
        writer.execute(new MomArrived(session.hello))
                .onComplete(arrived -> reconcile(session), failure -> drop(session, failure));
    }

    private void received(Session session, FromMom message) {
        if (message instanceof FromMom.Ended ended) {
            writer.execute(step -> Endings.reported(step, session.hello.node(), ended))
                    .onFailure(failure -> drop(session, failure));
        } else if (message instanceof FromMom.HookReport report) {
            writer.execute(new HookReported(session.hello.node(), report))
                    .onSuccess(refused -> refused.forEach(why -> LOG.warn(
                            "Hook {} made a bad change to {}: {}",
                            report.hook(),
                            session.hello.node(),
                            Text.excerpt(why, 500))));
        } else if (message instanceof FromMom.Progress progress) {
            progress.samples().stream()
                    .filter(sample -> jobOf(session, sample.run()).isPresent())
                    .forEach(sample -> samples.put(sample.run().job(), sample));
        }
    }

    private void reconcile(Session session) {
        LOG.info("The mom of {} is connected", session.hello.node());
        session.settled = true;
        Set<RunId> known = new LinkedHashSet<>(session.hello.running());
        session.hello.ended().forEach(ended -> known.add(ended.run()));
        known.stream()
                .filter(run -> jobOf(session, run).isEmpty())
                .forEach(run -> session.peer.send(new ToMom.Forget(run)));
        writer.view().jobsOn(session.hello.node()).stream()
                .filter(job -> jobOf(session, job.runId()).isPresent())
                .forEach(job -> direct(session, job, known.contains(job.runId())));
    }

    private void direct(Session session, Job job, boolean momHasIt) {
        if (job.state() instanceof JobState.Exiting exiting) {
            session.peer.send(new ToMom.Stop(job.runId(), exiting.requeue()));
        } else if (!momHasIt) {
            payloads.apply(job.id())
                    .onComplete(
                            payload -> payload.ifPresent(loaded -> launch(session, job.runId(), loaded)),
                            failure -> drop(session, failure));
        } else {
            sendPause(session, job);
        }
    }

    private void sendHooks(Session session) {
        session.peer.send(new ToMom.Hooks(writer.view().all(Kind.HOOK).stream()
                .map(Hook.class::cast)
                .filter(Hook::runsOnNodes)
                .toList()));
    }

    private static void sendPause(Session session, Job job) {
        session.peer.send(
                new ToMom.Pause(job.runId(), job.activeRun().orElseThrow().isSuspended()));
    }

    /** Looks at the job again, since a start that followed its own Stop or Forget would run a deleted job. */
    private void launch(Session session, RunId run, Payload payload) {
        ClusterState view = writer.view();
        Job job = jobOf(session, run).orElse(null);
        if (job != null && job.state() instanceof JobState.Running running) {
            session.peer.send(new ToMom.Start(new Launch(
                    run,
                    JobIds.format(job.id(), view.server().name()),
                    job.queue(),
                    job.spec(),
                    running.run().placement(),
                    Math.min(
                            view.queueOf(job).killDelaySeconds(),
                            running.run().placement().lenders().isEmpty()
                                    ? Long.MAX_VALUE
                                    : Lending.KILL_DELAY_SECONDS),
                    payload.input(),
                    payload.script())));
            if (running.run().isSuspended()) {
                sendPause(session, job);
            }
        }
    }

    /** The job, if this is its present run and this mom runs its script. */
    private Optional<Job> jobOf(Session session, RunId run) {
        return writer.view()
                .job(run.job())
                .filter(job -> job.runId().equals(run) && firstNode(job).equals(Optional.of(session.hello.node())));
    }

    private Optional<Session> momOf(Job job) {
        return firstNode(job).flatMap(this::settled);
    }

    private Optional<Session> settled(String node) {
        return Optional.ofNullable(sessions.get(node)).filter(session -> session.settled);
    }

    private static Optional<String> firstNode(Job job) {
        return job.activeRun().map(run -> run.placement().firstNode());
    }

    /** The mom dials again and repeats whatever it has not seen acknowledged. */
    private static void drop(Session session, Throwable cause) {
        LOG.warn("Dropping the link to {}: {}", session.hello.node(), cause.getMessage());
        session.peer.close();
    }
}
