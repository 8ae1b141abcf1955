package org.partita.sched.daemon;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Fatal;
import org.partita.core.explain.Forecast;
import org.partita.core.link.Link;
import org.partita.core.state.Change;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.core.wire.ToSched;
import org.partita.sched.dynamic.Meters;
import org.partita.sched.dynamic.Programs;
import org.partita.sched.forecast.Forecaster;
import org.partita.sched.plan.Decision;
import org.partita.sched.plan.Gate;
import org.partita.sched.plan.OutOfTurn;
import org.partita.sched.plan.Planner;
import org.partita.sched.reserve.Reserver;
import org.partita.sched.view.View;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One scheduler. Its owner hands it everything that has arrived and then calls {@link #act}, all on one thread, so a
 * burst of changes leads to one pass. It does not plan while a proposal or an upload is unanswered.
 */
public final class Scheduler implements Link.Listener<ToSched> {
    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

    private final String name;
    private final Consumer<FromSched> server;
    private final Time time;
    private final Proposals proposals;
    private final Publisher publisher;
    private final PassLog passes;
    private final Uploads uploads;
    private final Meters meters;
    private final Offering offering;
    private final Refusals refusals = new Refusals();
    private final Pacing pacing = new Pacing();
    private View view;
    private long heapBytes;
    private boolean viewIsWhole;
    private boolean changed;
    private boolean hasNewJobs;
    private Duration lastPass = Duration.ZERO;
    private long steadySeconds;

    public Scheduler(String name, Consumer<FromSched> server, Time time, Programs programs) {
        this.name = name;
        this.server = server;
        this.time = time;
        proposals = new Proposals(server);
        publisher = new Publisher(server);
        passes = new PassLog(time.epochSecond());
        uploads = new Uploads(server);
        offering = new Offering(server);
        meters = new Meters(programs, time::elapsed, () -> changed = true);
        view = new View(name, time.zone());
    }

    /** Has the server told of this heap on each connection, so that it accepts no more jobs than fit. */
    public void declareHeap(long bytes) {
        heapBytes = bytes;
    }

    /** Its settings, while it has a whole and current view. */
    public Optional<Sched> settings() {
        return viewIsWhole ? view.sched() : Optional.empty();
    }

    /** Takes what its files say now. */
    public void upload(FromSched.Upload files) {
        uploads.offer(files);
    }

    @Override
    public void connected() {
        server.accept(new FromSched.Hello(name, heapBytes));
        uploads.connected();
    }

    @Override
    public void disconnected() {
        viewIsWhole = false;
        proposals.abandon();
        uploads.disconnected();
        offering.abandon();
    }

    /** Throws {@link Fatal} if the server dismisses this process. */
    @Override
    public void received(ToSched message) {
        if (message instanceof ToSched.Snapshot snapshot) {
            take(snapshot);
        } else if (message instanceof ToSched.Delta delta) {
            apply(delta.changes());
        } else if (message instanceof ToSched.Verdict verdict) {
            proposals.answered(verdict.proposal());
            verdict.refused().forEach(this::take);
        } else if (message instanceof ToSched.OnOffer offers) {
            offers.withdrawn().forEach(node -> view.offer(node, false));
            offers.offered().forEach(node -> view.offer(node, true));
            changed = true;
        } else if (message instanceof ToSched.Imported imported) {
            uploads.answered(imported);
        } else if (message instanceof ToSched.Ask ask) {
            server.accept(new FromSched.Answer(ask.id(), answer(ask)));
        } else if (message instanceof ToSched.Dismissed dismissed) {
            throw new Fatal(dismissed.why());
        }
    }

    /**
     * Does whatever is due.
     *
     * @param interrupted cuts a pass short, as the end of sched_cycle_length does
     * @return the {@link Time#elapsed} at which to call again if nothing arrives before
     */
    public Optional<Duration> act(BooleanSupplier interrupted) {
        Sched sched = settings().filter(Sched::isScheduling).orElse(null);
        if (sched == null) {
            publisher.reset();
            offering.offer(Set.of());
            return Optional.empty();
        }
        if (nextPass(sched).filter(due -> due.compareTo(time.elapsed()) <= 0).isPresent()) {
            Optional<Duration> awaitedReading = meters.prepare(view, time.epochSecond());
            if (awaitedReading.isPresent()) {
                changed = true;
                return Stream.concat(publisher.flush(time.elapsed()).stream(), awaitedReading.stream())
                        .min(Comparator.naturalOrder());
            }
            pass(sched, interrupted);
        }
        return Stream.concat(publisher.flush(time.elapsed()).stream(), nextPass(sched).stream())
                .min(Comparator.naturalOrder());
    }

    private void take(ToSched.Snapshot snapshot) {
        if (snapshot.first()) {
            view = new View(name, time.zone());
            publisher.reset();
        }
        apply(snapshot.changes());
        viewIsWhole = snapshot.last();
    }

    /** Leaves half of the server's patience for the way there and back. */
    private Reply answer(ToSched.Ask ask) {
        Duration deadline = time.elapsed().plusMillis(ask.patienceMillis() / 2);
        BooleanSupplier outOfTime = () -> time.elapsed().compareTo(deadline) >= 0;
        if (ask.question() instanceof Question.Passes) {
            return new Reply.Counted(passes.statistics());
        }
        if (settings().isEmpty()) {
            return new Reply.Declined("scheduler " + name + " is still loading its jobs");
        }
        if (ask.question() instanceof Question.Room room) {
            return OutOfTurn.answer(view.board(time.epochSecond()), room.job());
        }
        if (ask.question() instanceof Question.Reserve reserve) {
            return Reserver.answer(view, reserve, time.epochSecond(), outOfTime);
        }
        return explained(
                ask.question() instanceof Question.When when
                        ? Forecaster.withoutAdvice(view, gates(), when.job(), time.epochSecond(), outOfTime)
                        : Forecaster.forecast(
                                view, gates(), ((Question.Why) ask.question()).job(), time.epochSecond(), outOfTime));
    }

    private Reply explained(Optional<Forecast> forecast) {
        return forecast.<Reply>map(Reply.Explained::new)
                .orElseGet(() -> new Reply.Declined("it is no longer in line for scheduler " + name));
    }

    private void apply(List<Change> changes) {
        for (Change change : changes) {
            boolean isNewJob = change instanceof Change.PutJob put
                    && put.job().isPending()
                    && view.state().job(put.id()).isEmpty();
            hasNewJobs |= isNewJob;
            changed |= !isNewJob;
            view.apply(change);
        }
    }

    private void take(ToSched.Refused refused) {
        passes.refused(refused.reason());
        view.state().jobOrSubjob(refused.job()).ifPresent(job -> refusals.add(job, refused.reason(), time.elapsed()));
        changed = true;
    }

    private Optional<Duration> nextPass(Sched sched) {
        if (!proposals.areAnswered() || !uploads.areAnswered()) {
            return Optional.empty();
        }
        Duration regular = changed
                ? lastPass
                : lastPass.plusSeconds(Math.min(steadySeconds, sched.settings().get(Sched.ITERATION)));
        Optional<Duration> forNewJobs = hasNewJobs ? Optional.of(pacing.restsUntil()) : Optional.empty();
        return Stream.of(Optional.of(regular), forNewJobs, refusals.nextWaking(), meters.nextExpiry())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    private List<Gate> gates() {
        return Stream.concat(Stream.of(refusals), meters.gates(view.state()).stream())
                .toList();
    }

    private void pass(Sched sched, BooleanSupplier interrupted) {
        Duration began = time.elapsed();
        Duration deadline = began.plusSeconds(sched.settings().get(Sched.CYCLE_LENGTH));
        refusals.wake(began);
        Decision decision = Planner.plan(
                view,
                gates(),
                time.epochSecond(),
                () -> interrupted.getAsBoolean() || time.elapsed().compareTo(deadline) >= 0);
        boolean onlyForNewJobs = hasNewJobs && !changed;
        changed = false;
        hasNewJobs = false;
        steadySeconds = Math.max(1, decision.steadyUntil() - time.epochSecond());
        lastPass = time.elapsed();
        if (!decision.starts().isEmpty()) {
            pacing.startedSome();
        } else if (onlyForNewJobs) {
            pacing.startedNone(began, lastPass);
        }
        long micros = TimeUnit.MICROSECONDS.convert(lastPass.minus(began));
        log(decision, micros);
        refusals.keepOnly(decision.starts());
        meters.passed(view.state(), decision.starts());
        // Offers go first, so that the server lends no node that this pass has taken.
        offering.offer(decision.lent().offers());
        if (!decision.lent().recalls().isEmpty()) {
            server.accept(new FromSched.Recall(decision.lent().recalls()));
        }
        proposals.send(decision.starts());
        publisher.offer(new FromSched.Plan(decision.topJobs(), decision.reasons()));
        passes.passed(decision, time.epochSecond(), micros);
        server.accept(new FromSched.Passed(micros));
    }

    private static void log(Decision decision, long micros) {
        if (!decision.finished()) {
            LOG.warn("A pass was cut short after {} microseconds, before it had reached every job", micros);
        }
        if (!decision.starts().isEmpty()) {
            LOG.info(
                    "Proposing {} starts after a pass of {} microseconds",
                    decision.starts().size(),
                    micros);
        }
    }
}
