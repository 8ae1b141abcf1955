package org.partita.server.link;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.link.Peer;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.HeapFootprint;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.config.ImportFiles;
import org.partita.server.machine.job.RecallGuests;
import org.partita.server.machine.job.SetBlockedClocks;
import org.partita.server.machine.job.StartJobs;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds each connected scheduler its part of the committed state, and takes its proposals and plans. */
public final class SchedLinks implements Observer {
    public static final int PASSES_KEPT = 3;
    static final int CHANGES_A_SLICE = 2000;

    private static final long HEAP_BYTES_A_SLICE = 8 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(SchedLinks.class);

    private final Writer writer;
    private final SchedQuestions questions;
    private final MeterRegistry metrics;
    private final Map<String, Session> sessions = new LinkedHashMap<>();
    private final LoanOffers offers = new LoanOffers();
    private Consumer<String> passListener = sched -> {};
    private boolean ending;

    private static final class Session {
        final String name;
        final Peer<FromSched, ToSched> peer;
        Scope scope;
        PublishedPlan plan = PublishedPlan.NONE;
        boolean hasImported;
        long heapBytes;
        Future<?> snapshotSent = Future.succeededFuture();

        /** It gets no deltas, since a new snapshot follows the one under way. */
        boolean isStale;

        List<Long> passMicros = List.of();

        Session(String name, Peer<FromSched, ToSched> peer, Scope scope) {
            this.name = name;
            this.peer = peer;
            this.scope = scope;
        }
    }

    public SchedLinks(Writer writer, SchedQuestions questions, MeterRegistry metrics) {
        this.writer = writer;
        this.questions = questions;
        this.metrics = metrics;
    }

    public void accept(Peer<FromSched, ToSched> peer) {
        peer.onMessage(first -> {
            if (first instanceof FromSched.Hello hello) {
                open(peer, hello.sched(), hello.heapBytes());
            } else {
                peer.close();
            }
        });
    }

    /** The listener hears a scheduler's name after each of its passes. */
    void onPass(Consumer<String> listener) {
        passListener = listener;
    }

    /** For a server that is about to end: it ignores proposals, which the schedulers put to the next one. */
    public void end() {
        ending = true;
    }

    public boolean isEnding() {
        return ending;
    }

    public void dismissAll(String why) {
        List.copyOf(sessions.values()).forEach(session -> dismiss(session.peer, why));
    }

    public boolean isConnected(String sched) {
        return sessions.containsKey(sched);
    }

    /** Whether it is connected and its files are in force. It holds sched.lock by then, so it can be signalled. */
    public boolean isServing(String sched) {
        Session session = sessions.get(sched);
        return session != null && session.hasImported;
    }

    /** How long its last few passes over its present view took, the latest first. */
    public List<Long> lastPassMicros(String sched) {
        Session session = sessions.get(sched);
        return session == null ? List.of() : session.passMicros;
    }

    /** Sends a scheduler all that it sees once more. */
    public void refresh(String sched) {
        Optional.ofNullable(sessions.get(sched)).ifPresent(session -> {
            LOG.warn("Sending scheduler {} its jobs and nodes again, since it leaves idle nodes unused", sched);
            sendSnapshot(session);
        });
    }

    /** Goes on in slices until a later plan has come. */
    @SuppressWarnings("ReferenceEquality")
    private void setClocks(Session session, PublishedPlan plan) {
        writer.execute(new SetBlockedClocks(plan.reasons())).onSuccess(more -> {
            if (more && session.plan == plan) {
                setClocks(session, plan);
            }
        });
    }

    /** Whether any scheduler gives this reason for some job. */
    public boolean anyPlanHas(Reason reason) {
        return sessions.values().stream()
                .anyMatch(session -> session.plan.reasons().values().stream()
                        .anyMatch(each -> each.reason().equals(reason)));
    }

    /** Those of every scheduler that is scheduling. */
    public List<FromSched.TopJob> topJobs() {
        return sessions.values().stream()
                .filter(session -> writer.view()
                        .sched(session.name)
                        .filter(Sched::isScheduling)
                        .isPresent())
                .flatMap(session -> session.plan.topJobs().values().stream())
                .toList();
    }

    /** The plan of a scheduler, if it is connected. */
    public Optional<PublishedPlan> plan(String sched) {
        return Optional.ofNullable(sessions.get(sched)).map(session -> session.plan);
    }

    @Override
    public void committed(List<Committed> changes) {
        ClusterState view = writer.view();
        for (Session session : List.copyOf(sessions.values())) {
            Sched sched = view.sched(session.name).orElse(null);
            if (sched == null) {
                forget(session);
                dismiss(session.peer, "scheduler " + session.name + " was deleted");
            } else if (session.scope.isOutdatedBy(view, sched, changes)) {
                sendSnapshot(session);
            } else if (!session.isStale) {
                List<Change> delta =
                        session.scope.translate(view, changes.stream().map(Committed::change));
                if (!delta.isEmpty()) {
                    session.peer.send(new ToSched.Delta(delta));
                }
            }
        }
    }

    @Override
    public void reloaded() {
        retired();
    }

    @Override
    public void retired() {
        List.copyOf(sessions.values()).forEach(session -> session.peer.close());
    }

    private void open(Peer<FromSched, ToSched> peer, String name, long heapBytes) {
        Sched sched = writer.view().sched(name).orElse(null);
        if (sched == null) {
            dismiss(peer, "scheduler " + name + " does not exist; make it with: qmgr -c 'create sched " + name + "'");
            return;
        }

        LOG.info("Scheduler {} is connected", name);
        Session session = new Session(name, peer, new Scope(writer.view(), sched));
        // Its lock keeps a second copy from dialling, so an earlier link is one whose end has yet to be noticed.
        Session replaced = sessions.get(name);
        if (replaced != null) {
            forget(replaced);
            dismiss(replaced.peer, "another copy of scheduler " + name + " has taken over");
        }
        session.hasImported = sched.isDeputy();
        session.heapBytes = heapBytes;
        sessions.put(name, session);
        questions.connected(name, peer::send);
        peer.onMessage(message -> {
            if (session.equals(sessions.get(name))) {
                received(session, message);
            }
        });
        peer.onClose(() -> {
            if (forget(session)) {
                LOG.warn("Lost scheduler {}", name);
                note(session, Action.WENT_DOWN);
            }
        });
        sendSnapshot(session);
        if (session.hasImported) {
            note(session, Action.CAME_UP);
        }
    }

    /** Whether a scheduler is up is not stored, but those who follow events hear of it. Its heap is, since it will be back. */
    private void note(Session session, Action action) {
        writer.execute(step -> {
            step.state()
                    .sched(session.name)
                    .ifPresent(sched -> step.put(sched.withHeap(session.heapBytes), action, "sched " + session.name));
            return true;
        });
    }

    /** Returns false if it was forgotten already. */
    private boolean forget(Session session) {
        boolean known = sessions.remove(session.name, session);
        if (known) {
            questions.lost(session.name);
            announce(offers.withdrawAll(session.name));
        }
        return known;
    }

    private void received(Session session, FromSched message) {
        if (message instanceof FromSched.Proposal proposal && !ending) {
            writer.execute(new StartJobs(session.name, proposal.starts(), offers::has))
                    .onComplete(refused -> answer(session, proposal, refused), failure -> session.peer.close());
        } else if (message instanceof FromSched.Upload upload) {
            writer.execute(new ImportFiles(session.name, upload))
                    .onComplete(
                            imported -> {
                                if (!session.hasImported) {
                                    note(session, Action.CAME_UP);
                                }
                                session.hasImported = true;
                                session.peer.send(imported);
                            },
                            failure -> session.peer.close());
        } else if (message instanceof FromSched.Lend lend) {
            announce(offers.take(writer.view(), session.name, lend));
        } else if (message instanceof FromSched.Recall recall) {
            writer.execute(new RecallGuests(session.name, recall.guests())).onFailure(failure -> session.peer.close());
        } else if (message instanceof FromSched.Plan plan) {
            session.plan = PublishedPlan.of(plan);
            setClocks(session, session.plan);
        } else if (message instanceof FromSched.Answer answer) {
            questions.answered(session.name, answer);
        } else if (message instanceof FromSched.Passed passed) {
            session.passMicros = Stream.concat(Stream.of(passed.micros()), session.passMicros.stream())
                    .limit(PASSES_KEPT)
                    .toList();
            metrics.timer("partita.scheduler.pass", "scheduler", session.name)
                    .record(passed.micros(), TimeUnit.MICROSECONDS);
            passListener.accept(session.name);
        }
    }

    private void answer(Session session, FromSched.Proposal proposal, List<ToSched.Refused> refused) {
        for (ToSched.Refused refusal : refused) {
            String reason = refusal.reason().kind();
            metrics.counter("partita.starts.refused", "scheduler", session.name, "reason", reason)
                    .increment();
        }
        session.peer.send(new ToSched.Verdict(proposal.id(), refused));
    }

    /** However often it is asked for, only one is ever held in memory for a scheduler. */
    private void sendSnapshot(Session session) {
        if (!session.isStale) {
            session.isStale = true;
            session.snapshotSent.onComplete(sent -> {
                if (session.equals(sessions.get(session.name))) {
                    writer.view().sched(session.name).ifPresent(sched -> sendSnapshotNow(session, sched));
                }
            });
        }
    }

    private void sendSnapshotNow(Session session, Sched sched) {
        session.isStale = false;
        session.scope = new Scope(writer.view(), sched);
        session.passMicros = List.of();
        List<Change> all = session.scope.snapshot(writer.view());
        for (int from = 0, to; from < all.size(); from = to) {
            to = endOfSlice(all, from);
            session.peer.send(new ToSched.Snapshot(from == 0, to == all.size(), all.subList(from, to)));
        }
        tell(session, offers.all());
        session.snapshotSent = session.peer.flushed();
    }

    /** Large jobs go in shorter slices, or a message could pass what a link takes, on every connection. */
    private static int endOfSlice(List<Change> all, int from) {
        int to = from;
        for (long bytes = 0; to < all.size() && to - from < CHANGES_A_SLICE && bytes < HEAP_BYTES_A_SLICE; to++) {
            bytes += HeapFootprint.of(all.get(to)).bytes();
        }
        return to;
    }

    private void announce(ToSched.OnOffer changed) {
        List.copyOf(sessions.values()).forEach(session -> tell(session, changed));
    }

    private static void tell(Session session, ToSched.OnOffer changed) {
        if (session.scope.borrows()
                && !(changed.offered().isEmpty() && changed.withdrawn().isEmpty())) {
            session.peer.send(changed);
        }
    }

    private static void dismiss(Peer<FromSched, ToSched> peer, String why) {
        peer.send(new ToSched.Dismissed(why));
        peer.close();
    }
}
