package org.partita.server.link;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.link.LinkPeer;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.HeapFootprint;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends each connected scheduler its part of the committed state, keeps its plan and loan offers, and passes its
 * messages to the handlers.
 */
public final class SchedLinks implements WriterObserver {
    public static final int PASSES_KEPT = 3;
    static final int MAX_CHANGES_PER_SLICE = 2000;

    private static final long MAX_HEAP_BYTES_PER_SLICE = 8 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(SchedLinks.class);

    private final Writer writer;
    private final SchedulerRequests questions;
    private final Map<String, SchedSession> sessions = new LinkedHashMap<>();
    private final LoanOfferRegistry offers = new LoanOfferRegistry();
    private final MessageHandlers<SchedSession, FromSched> handlers = new MessageHandlers<>();
    private UnaryOperator<List<CommittedChange>> changeFilter = UnaryOperator.identity();
    private boolean shuttingDown;

    public SchedLinks(Writer writer, SchedulerRequests questions, MeterRegistry metrics) {
        this.writer = writer;
        this.questions = questions;
        on(FromSched.Hello.class, (session, hello) -> sendSnapshot(session));
        on(FromSched.Plan.class, (session, plan) -> session.plan = PublishedPlan.of(plan));
        on(FromSched.Answer.class, (session, answer) -> questions.onAnswer(session.name, answer));
        on(
                FromSched.LoanOfferChange.class,
                (session, change) -> broadcastOffers(offers.update(writer.view(), session.name, change)));
        on(FromSched.PassCompleted.class, (session, pass) -> {
            session.passMicros = Stream.concat(Stream.of(pass.micros()), session.passMicros.stream())
                    .limit(PASSES_KEPT)
                    .toList();
            metrics.timer("partita.scheduler.pass", "scheduler", session.name)
                    .record(pass.micros(), TimeUnit.MICROSECONDS);
        });
    }

    public <M extends FromSched> void on(Class<M> type, BiConsumer<SchedSession, M> handler) {
        handlers.add(type, handler);
    }

    public void requireAllMessagesHandled() {
        handlers.requireAll(FromSched.class);
    }

    /** Sets the filter that each commit passes before any scheduler is sent its part. */
    public void setChangeFilter(UnaryOperator<List<CommittedChange>> filter) {
        changeFilter = filter;
    }

    public void accept(LinkPeer<FromSched, ToSched> peer) {
        peer.onMessage(first -> {
            if (first instanceof FromSched.Hello hello) {
                open(peer, hello);
            } else {
                peer.close();
            }
        });
    }

    /**
     * Call this when the server is about to stop. Proposals are then ignored, and the schedulers make them again to the
     * next server.
     */
    public void beginShutdown() {
        shuttingDown = true;
    }

    public boolean isShuttingDown() {
        return shuttingDown;
    }

    public void dismissAll(String why) {
        List.copyOf(sessions.values()).forEach(session -> dismiss(session.peer, why));
    }

    public boolean isConnected(String sched) {
        return sessions.containsKey(sched);
    }

    /**
     * Returns whether a scheduler is connected and its policy files have been imported. It holds sched.lock by then, so
     * it can be signalled.
     */
    public boolean isServing(String sched) {
        SchedSession session = sessions.get(sched);
        return session != null && session.isServing;
    }

    public void markServing(SchedSession session) {
        if (!session.isServing) {
            recordEvent(session, ChangeAction.CAME_UP);
        }
        session.isServing = true;
    }

    public boolean isOfferedForLoan(String node) {
        return offers.isOffered(node);
    }

    /** Returns the durations of a scheduler's last few passes since its latest snapshot, latest first. */
    public List<Long> lastPassMicros(String sched) {
        SchedSession session = sessions.get(sched);
        return session == null ? List.of() : session.passMicros;
    }

    /** Sends a scheduler a new snapshot of everything that it sees. */
    public void resendSnapshot(String sched) {
        Optional.ofNullable(sessions.get(sched)).ifPresent(session -> {
            LOG.warn("Sending scheduler {} its jobs and nodes again, since it leaves idle nodes unused", sched);
            sendSnapshot(session);
        });
    }

    /** Whether any scheduler gives this reason for some job. */
    public boolean anyPlanHas(Reason reason) {
        return sessions.values().stream()
                .anyMatch(session -> session.plan.reasons().values().stream()
                        .anyMatch(each -> each.reason().equals(reason)));
    }

    /** Returns the top jobs of all schedulers whose scheduling is on. */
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
    public void onCommitted(List<CommittedChange> committed) {
        List<CommittedChange> changes = changeFilter.apply(committed);
        ClusterState view = writer.view();
        for (SchedSession session : List.copyOf(sessions.values())) {
            Sched sched = view.sched(session.name).orElse(null);
            if (sched == null) {
                forget(session);
                dismiss(session.peer, "scheduler " + session.name + " was deleted");
            } else if (session.feed.needsSnapshot(view, sched, changes)) {
                sendSnapshot(session);
            } else if (!session.isStale) {
                List<Change> delta = session.feed.filter(view, changes.stream().map(CommittedChange::change));
                if (!delta.isEmpty()) {
                    session.peer.send(new ToSched.Delta(delta));
                }
            }
        }
    }

    @Override
    public void onReloaded() {
        onStepDown();
    }

    @Override
    public void onStepDown() {
        List.copyOf(sessions.values()).forEach(session -> session.peer.close());
    }

    private void open(LinkPeer<FromSched, ToSched> peer, FromSched.Hello hello) {
        String name = hello.sched();
        Sched sched = writer.view().sched(name).orElse(null);
        if (sched == null) {
            dismiss(peer, "scheduler " + name + " does not exist; make it with: qmgr -c 'create sched " + name + "'");
            return;
        }

        LOG.info("Scheduler {} is connected", name);
        SchedSession session = new SchedSession(hello, peer, new SchedulerFeed(writer.view(), sched));
        // A scheduler's lock keeps a second copy from connecting, so an existing link is a dead one that has not been
        // noticed yet.
        SchedSession replaced = sessions.get(name);
        if (replaced != null) {
            forget(replaced);
            dismiss(replaced.peer, "another copy of scheduler " + name + " has taken over");
        }
        sessions.put(name, session);
        questions.onConnected(name, peer::send);
        peer.onMessage(message -> {
            if (session.equals(sessions.get(name)) && !(message instanceof FromSched.Hello)) {
                handlers.dispatch(session, message);
            }
        });
        peer.onClose(() -> {
            if (forget(session)) {
                LOG.warn("Lost scheduler {}", name);
                recordEvent(session, ChangeAction.WENT_DOWN);
            }
        });
        handlers.dispatch(session, hello);
        // An automatic scheduler has no policy files to wait for.
        if (sched.isAutomatic()) {
            markServing(session);
        }
    }

    /**
     * Whether a scheduler is up is not stored, but is published as an event. Its heap size is stored, because the
     * scheduler will come back.
     */
    private void recordEvent(SchedSession session, ChangeAction action) {
        writer.execute(transaction -> {
            transaction
                    .state()
                    .sched(session.name)
                    .ifPresent(sched -> transaction.put(
                            sched.withHeap(session.heapBytes), action, new Actor.BySched(session.name)));
            return true;
        });
    }

    /** Returns false if the session was already removed. */
    private boolean forget(SchedSession session) {
        boolean known = sessions.remove(session.name, session);
        if (known) {
            questions.onDisconnected(session.name);
            broadcastOffers(offers.withdrawAll(session.name));
        }
        return known;
    }

    /** At most one snapshot for each scheduler is in memory, however often one is requested. */
    private void sendSnapshot(SchedSession session) {
        if (!session.isStale) {
            session.isStale = true;
            session.snapshotSent.onComplete(sent -> {
                if (session.equals(sessions.get(session.name))) {
                    writer.view().sched(session.name).ifPresent(sched -> sendSnapshotNow(session, sched));
                }
            });
        }
    }

    private void sendSnapshotNow(SchedSession session, Sched sched) {
        session.isStale = false;
        session.feed = new SchedulerFeed(writer.view(), sched);
        session.passMicros = List.of();
        List<Change> all = session.feed.snapshot(writer.view());
        for (int from = 0, to; from < all.size(); from = to) {
            to = endOfSlice(all, from);
            session.peer.send(new ToSched.Snapshot(from == 0, to == all.size(), all.subList(from, to)));
        }
        sendOffers(session, offers.all());
        session.snapshotSent = session.peer.flushed();
    }

    /**
     * Large jobs make shorter slices. Otherwise a message could exceed the link's size limit, and would do so again on
     * every connection.
     */
    private static int endOfSlice(List<Change> all, int from) {
        int to = from;
        for (long bytes = 0;
                to < all.size() && to - from < MAX_CHANGES_PER_SLICE && bytes < MAX_HEAP_BYTES_PER_SLICE;
                to++) {
            bytes += HeapFootprint.of(all.get(to)).bytes();
        }
        return to;
    }

    private void broadcastOffers(ToSched.LoanOfferUpdate changed) {
        List.copyOf(sessions.values()).forEach(session -> sendOffers(session, changed));
    }

    private static void sendOffers(SchedSession session, ToSched.LoanOfferUpdate changed) {
        if (session.feed.canBorrow()
                && !(changed.offered().isEmpty() && changed.withdrawn().isEmpty())) {
            session.peer.send(changed);
        }
    }

    private static void dismiss(LinkPeer<FromSched, ToSched> peer, String why) {
        peer.send(new ToSched.Dismissed(why));
        peer.close();
    }
}
