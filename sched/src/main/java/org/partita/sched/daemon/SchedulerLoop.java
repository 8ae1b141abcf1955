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
import org.partita.core.error.FatalException;
import org.partita.core.job.Job;
import org.partita.core.link.ReconnectingLink;
import org.partita.core.rule.StartGate;
import org.partita.core.state.Change;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.core.wire.ToSched;
import org.partita.sched.dynamic.DynamicResources;
import org.partita.sched.dynamic.ResourceProgramRunner;
import org.partita.sched.forecast.JobForecaster;
import org.partita.sched.plan.PassResult;
import org.partita.sched.plan.Planner;
import org.partita.sched.plan.QrunPlanner;
import org.partita.sched.reserve.ReservationPlanner;
import org.partita.sched.view.SchedulerView;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The logic of one scheduler daemon: it keeps the view current and decides when to run a scheduling cycle (a pass).
 *
 * <p>The caller delivers every message that has arrived and then calls {@link #runDueWork}, all on one thread, so a burst of
 * changes leads to one pass. No pass runs while a proposal or an upload is unanswered.
 */
public final class SchedulerLoop implements ReconnectingLink.Listener<ToSched> {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulerLoop.class);

    private final String name;
    private final Consumer<FromSched> server;
    private final SchedulerClock clock;
    private final ProposalSender proposals;
    private final PlanPublisher publisher;
    private final PassStatisticsRecorder passRecorder;
    private final PolicyUploader uploads;
    private final DynamicResources dynamicResources;
    private final LoanOfferSender loanOffers;
    private final RefusalBackoff backoff = new RefusalBackoff();
    private final PassRateLimiter rateLimiter = new PassRateLimiter();
    private SchedulerView view;
    private long heapBytes;
    private boolean isViewComplete;
    private boolean hasChanges;
    private boolean hasNewJobs;
    private Duration lastPass = Duration.ZERO;
    private long stableSeconds;

    public SchedulerLoop(
            String name, Consumer<FromSched> server, SchedulerClock clock, ResourceProgramRunner programs) {
        this.name = name;
        this.server = server;
        this.clock = clock;
        proposals = new ProposalSender(server);
        publisher = new PlanPublisher(server);
        passRecorder = new PassStatisticsRecorder(clock.epochSecond());
        uploads = new PolicyUploader(server);
        loanOffers = new LoanOfferSender(server);
        dynamicResources = new DynamicResources(programs, clock::elapsed, () -> hasChanges = true);
        view = new SchedulerView(name, clock.zone());
    }

    /**
     * Sets the heap size that is reported on each connection, so that the server accepts no more jobs than fit in this
     * process.
     */
    public void declareHeap(long bytes) {
        heapBytes = bytes;
    }

    /** Returns the scheduler's settings, or empty unless its view is complete and current. */
    public Optional<Sched> settings() {
        return isViewComplete ? view.sched() : Optional.empty();
    }

    /** Uploads the current contents of the sched_priv files to the server. */
    public void upload(FromSched.PolicyUpload files) {
        uploads.upload(files);
    }

    @Override
    public void connected() {
        server.accept(new FromSched.Hello(name, heapBytes));
        uploads.connected();
    }

    @Override
    public void disconnected() {
        isViewComplete = false;
        proposals.reset();
        uploads.disconnected();
        loanOffers.reset();
    }

    /** Throws {@link FatalException} if the server dismisses this process. */
    @Override
    public void received(ToSched message) {
        if (message instanceof ToSched.Snapshot snapshot) {
            handle(snapshot);
        } else if (message instanceof ToSched.Delta delta) {
            apply(delta.changes());
        } else if (message instanceof ToSched.ProposalResponse proposalResponse) {
            proposals.markAnswered(proposalResponse.proposal());
            proposalResponse.refused().forEach(this::handle);
        } else if (message instanceof ToSched.LoanOfferUpdate offers) {
            offers.withdrawn().forEach(node -> view.setOffered(node, false));
            offers.offered().forEach(node -> view.setOffered(node, true));
            hasChanges = true;
        } else if (message instanceof ToSched.PolicyImported imported) {
            uploads.handleAnswer(imported);
        } else if (message instanceof ToSched.Ask ask) {
            server.accept(new FromSched.Answer(ask.id(), answer(ask)));
        } else if (message instanceof ToSched.Dismissed dismissed) {
            throw new FatalException(dismissed.why());
        }
    }

    /**
     * Runs a pass and publishes the plan, if either is due.
     *
     * @param interrupted cuts a pass short, as the sched_cycle_length timeout does
     * @return the {@link SchedulerClock#elapsed} at which to call again if no message arrives before then
     */
    public Optional<Duration> runDueWork(BooleanSupplier interrupted) {
        Sched sched = settings().filter(Sched::isScheduling).orElse(null);
        if (sched == null) {
            publisher.reset();
            loanOffers.update(Set.of());
            return Optional.empty();
        }
        if (nextPass(sched).filter(due -> due.compareTo(clock.elapsed()) <= 0).isPresent()) {
            Optional<Duration> awaitedReading = dynamicResources.startDueReadings(view, clock.epochSecond());
            if (awaitedReading.isPresent()) {
                hasChanges = true;
                return Stream.concat(publisher.flush(clock.elapsed()).stream(), awaitedReading.stream())
                        .min(Comparator.naturalOrder());
            }
            runPass(sched, interrupted);
        }
        return Stream.concat(publisher.flush(clock.elapsed()).stream(), nextPass(sched).stream())
                .min(Comparator.naturalOrder());
    }

    private void handle(ToSched.Snapshot snapshot) {
        if (snapshot.first()) {
            view = new SchedulerView(name, clock.zone());
            publisher.reset();
        }
        apply(snapshot.changes());
        isViewComplete = snapshot.last();
    }

    /** Answers a question within half of the server's timeout, leaving the other half for the round trip. */
    private SchedulerReply answer(ToSched.Ask ask) {
        Duration deadline = clock.elapsed().plusMillis(ask.patienceMillis() / 2);
        BooleanSupplier outOfTime = () -> clock.elapsed().compareTo(deadline) >= 0;
        if (ask.question() instanceof SchedulerQuestion.GetPassStatistics) {
            return new SchedulerReply.Statistics(passRecorder.statistics());
        }
        if (settings().isEmpty()) {
            return new SchedulerReply.Declined("scheduler " + name + " is still loading its jobs");
        }
        if (ask.question() instanceof SchedulerQuestion.FindRoom room) {
            return QrunPlanner.answer(view.passContext(clock.epochSecond()), room.job());
        }
        if (ask.question() instanceof SchedulerQuestion.Reserve reserve) {
            return ReservationPlanner.answer(view, reserve, clock.epochSecond(), outOfTime);
        }
        boolean givesAdvice = ask.question() instanceof SchedulerQuestion.ExplainJob;
        Job job = ask.question() instanceof SchedulerQuestion.ExplainJob explain
                ? explain.job()
                : ((SchedulerQuestion.EstimateStart) ask.question()).job();
        return JobForecaster.forecast(view, gates(), job, clock.epochSecond(), givesAdvice, outOfTime)
                .<SchedulerReply>map(SchedulerReply.Explained::new)
                .orElseGet(() -> new SchedulerReply.Declined("it is no longer in line for scheduler " + name));
    }

    private void apply(List<Change> changes) {
        for (Change change : changes) {
            boolean isNewJob = change instanceof Change.PutJob put
                    && put.job().isPending()
                    && view.state().job(put.id()).isEmpty();
            hasNewJobs |= isNewJob;
            hasChanges |= !isNewJob;
            view.apply(change);
        }
    }

    private void handle(ToSched.RefusedStart refusedStart) {
        passRecorder.recordRefusal(refusedStart.reason());
        view.state()
                .jobOrSubjob(refusedStart.job())
                .ifPresent(job -> backoff.recordRefusal(job, refusedStart.reason(), clock.elapsed()));
        hasChanges = true;
    }

    private Optional<Duration> nextPass(Sched sched) {
        if (!proposals.isIdle() || !uploads.isIdle()) {
            return Optional.empty();
        }
        Duration regular = hasChanges
                ? lastPass
                : lastPass.plusSeconds(Math.min(stableSeconds, sched.settings().get(Sched.ITERATION)));
        Optional<Duration> forNewJobs = hasNewJobs ? Optional.of(rateLimiter.nextAllowedPass()) : Optional.empty();
        return Stream.of(Optional.of(regular), forNewJobs, backoff.nextExpiry(), dynamicResources.nextExpiry())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    private List<StartGate> gates() {
        return Stream.concat(Stream.of(backoff), dynamicResources.gates(view.state()).stream())
                .toList();
    }

    private void runPass(Sched sched, BooleanSupplier interrupted) {
        Duration began = clock.elapsed();
        Duration deadline = began.plusSeconds(sched.settings().get(Sched.CYCLE_LENGTH));
        backoff.removeExpired(began);
        PassResult result = Planner.plan(
                view,
                gates(),
                clock.epochSecond(),
                () -> interrupted.getAsBoolean() || clock.elapsed().compareTo(deadline) >= 0);
        boolean onlyForNewJobs = hasNewJobs && !hasChanges;
        hasChanges = false;
        hasNewJobs = false;
        stableSeconds = Math.max(1, result.stableUntil() - clock.epochSecond());
        lastPass = clock.elapsed();
        if (!result.starts().isEmpty()) {
            rateLimiter.recordProductivePass();
        } else if (onlyForNewJobs) {
            rateLimiter.recordFruitlessPass(began, lastPass);
        }
        long micros = TimeUnit.MICROSECONDS.convert(lastPass.minus(began));
        log(result, micros);
        backoff.keepOnly(result.starts());
        dynamicResources.recordPass(view.state(), result.starts());
        // Offers are sent first, so that the server does not lend a node that this pass has taken.
        loanOffers.update(result.lending().offers());
        if (!result.lending().recalls().isEmpty()) {
            server.accept(new FromSched.Recall(result.lending().recalls()));
        }
        proposals.send(result.starts());
        publisher.submit(new FromSched.Plan(result.topJobs(), result.reasons()));
        passRecorder.recordPass(result, clock.epochSecond(), micros);
        server.accept(new FromSched.PassCompleted(micros));
    }

    private static void log(PassResult result, long micros) {
        if (!result.finished()) {
            LOG.warn("A pass was cut short after {} microseconds, before it had reached every job", micros);
        }
        if (!result.starts().isEmpty()) {
            LOG.info(
                    "Proposing {} starts after a pass of {} microseconds",
                    result.starts().size(),
                    micros);
        }
    }
}
