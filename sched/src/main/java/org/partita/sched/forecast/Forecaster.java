package org.partita.sched.forecast;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Queue;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobState;
import org.partita.core.state.Change;
import org.partita.sched.order.Lineup;
import org.partita.sched.order.Ranking;
import org.partita.sched.place.Scopes;
import org.partita.sched.plan.Gate;
import org.partita.sched.plan.Pass;
import org.partita.sched.plan.Sketch;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;
import org.partita.sched.view.View;

/** Explains one job. It leaves the view as it found it. */
public final class Forecaster {
    private final Board board;
    private final List<Gate> gates;
    private final Job job;
    private final Line line;
    private final BooleanSupplier outOfTime;
    private final boolean advises;

    private Forecaster(Board board, List<Gate> gates, Job job, Line line, BooleanSupplier outOfTime, boolean advises) {
        this.advises = advises;
        this.board = board;
        this.gates = gates;
        this.job = job;
        this.line = line;
        this.outOfTime = outOfTime;
    }

    /** Takes a job that is held, or not submitted at all, to be queued. Gives nothing for another scheduler's job. */
    public static Optional<Forecast> forecast(
            View view, List<Gate> gates, Job asked, long now, BooleanSupplier outOfTime) {
        return forecast(view, gates, asked, now, outOfTime, true);
    }

    public static Optional<Forecast> withoutAdvice(
            View view, List<Gate> gates, Job asked, long now, BooleanSupplier outOfTime) {
        return forecast(view, gates, asked, now, outOfTime, false);
    }

    private static Optional<Forecast> forecast(
            View view, List<Gate> gates, Job asked, long now, BooleanSupplier outOfTime, boolean advises) {
        Optional<Job> known = view.state().job(asked.id());
        Job job = known.orElseGet(() -> asked.awaitsRoom() ? asked : asked.in(new JobState.Queued(now), now));
        view.apply(new Change.PutJob(job));
        try {
            Board board = view.board(now);
            JobClass jobClass = JobClass.of(job);
            return board.lines().stream()
                    .filter(line -> line.jobClass().equals(jobClass))
                    .findFirst()
                    .map(line -> new Forecaster(board, gates, job.next(), line, outOfTime, advises).forecast());
        } finally {
            if (known.isEmpty()) {
                view.apply(new Change.RemoveJob(job.id()));
            }
        }
    }

    private Forecast forecast() {
        Ranking ranking = new Ranking(board);
        List<Forecast.Term> terms = ranking.explain(ranking.turn(line, job));
        int position = position(ranking);
        int waiting = board.waiting();
        Present present = present();
        if (present.reason() == null) {
            return new Forecast(
                    null,
                    position,
                    waiting,
                    false,
                    terms,
                    List.of(),
                    List.of(),
                    null,
                    new Forecast.Estimate(board.now(), false, List.of(), null),
                    List.of());
        }
        if (present.reason() instanceof Reason.Reported
                || (present.reason() instanceof Reason.OverBudget
                        && present.booking().isEmpty())) {
            Forecast.Estimate unknown = new Forecast.Estimate(
                    null,
                    false,
                    List.of(),
                    present.reason() instanceof Reason.Reported
                            ? "it depends on what the program of server_dyn_res reports"
                            : present.reason() instanceof Reason.OverBudget lack && lack.cost() > lack.allowance()
                                    ? "it would hold more than the budget's whole allowance"
                                    : "it depends on what running jobs leave of the budget, or else on its next period");
            return new Forecast(
                    present.reason(),
                    position,
                    waiting,
                    false,
                    terms,
                    present.nodes(),
                    present.topJobs(),
                    null,
                    unknown,
                    present.advice());
        }
        try (Outlook outlook = new Outlook(board, job, outOfTime)) {
            Forecast.Estimate start = present.booking().orElseGet(() -> outlook.estimate(job));
            List<Forecast.Advice> advice = advises && present.advice().isEmpty()
                    ? new Adviser(board, job, outlook::startOf, outOfTime).advise(start)
                    : present.advice();
            return new Forecast(
                    present.reason(),
                    position,
                    waiting,
                    present.booking().isPresent(),
                    terms,
                    present.nodes(),
                    present.topJobs(),
                    borrowing(),
                    start,
                    advice);
        }
    }

    /** What a real pass would do with the job now. */
    private record Present(
            @Nullable Reason reason,
            Optional<Forecast.Estimate> booking,
            List<Forecast.NodeCount> nodes,
            List<Long> topJobs,
            List<Forecast.Advice> advice) {}

    private Present present() {
        try (Pass pass = Pass.of(board, gates)) {
            pass.runUntil(turn -> turn.job().id() == job.id());
            Sketch sketch = pass.sketch();
            List<Forecast.NodeCount> nodes = new NodeCensus(board, sketch, job, line.ask()).count();
            List<Long> topJobs = topJobsInTheWay(sketch);
            Forecast.Estimate later = new Forecast.Estimate(null, false, List.of(), null);
            List<Forecast.Advice> advice = !advises
                    ? List.of()
                    : new Adviser(
                                    board,
                                    job,
                                    changed -> pass.wouldStart(changed)
                                            ? OptionalLong.of(board.now())
                                            : OptionalLong.empty(),
                                    outOfTime)
                            .advise(later);
            pass.runUntil(turn -> false);
            Optional<Forecast.Estimate> booking = sketch.booked().stream()
                    .filter(booked -> booked.turn().job().id() == job.id())
                    .findFirst()
                    .map(booked -> Outlook.estimate(board, booked.slot()));
            return new Present(pass.decision().reasonOf(job).orElse(null), booking, nodes, topJobs, advice);
        }
    }

    private List<Long> topJobsInTheWay(Sketch sketch) {
        Window contested = sketch.contestedBy(line.ask().length());
        return sketch.fit(line.ask(), job).isPresent()
                ? List.of()
                : sketch.openings(Window.PRESENT).find(line.ask().demand()).stream()
                        .filter(fit -> fit.claims().fitDuring(Window.PRESENT))
                        .flatMap(fit -> fit.claims().bookingsInTheWay(contested).boxed())
                        .filter(number ->
                                board.state().reservations().find(number).isEmpty())
                        .distinct()
                        .toList();
    }

    private Forecast.@Nullable Borrowing borrowing() {
        Queue queue = line.ask().queue();
        if (!job.isPending()
                || line.ask().reservation().isPresent()
                || !board.state().lending(queue.partition()).borrows()) {
            return null;
        }
        Scopes scopes = board.asks().scopes();
        long onOffer = scopes.servingOrLent(queue).stream()
                .filter(index -> !scopes.serving(queue).get(index)
                        && board.timeline().fleet().berth(index).isUsable())
                .count();
        List<String> lenders = board.state()
                .partitions()
                .filter(other -> !other.equals(queue.partition())
                        && board.state().lending(other).lends())
                .toList();
        boolean barred = !lenders.isEmpty()
                && lenders.stream()
                        .noneMatch(lender -> PartitionAccess.admits(
                                board.state(), lender, job.spec().owner()));
        return new Forecast.Borrowing(
                LoanFit.barsJob(board.state(), job)
                        .or(() -> barred ? Optional.of(Obstacle.BARRED_BY_LENDERS) : Optional.empty())
                        .map(Obstacle::reason)
                        .orElse(null),
                (int) onOffer);
    }

    private int position(Ranking ranking) {
        int position = 1;
        Lineup lineup = new Lineup(board.lines(), ranking);
        while (lineup.first().job().id() != job.id()) {
            position += lineup.skip();
        }
        return position;
    }
}
