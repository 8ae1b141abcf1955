package org.partita.sched.forecast;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.Forecast;
import org.partita.core.explain.Forecast.Verdict;
import org.partita.core.fit.Offers;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Job;
import org.partita.core.request.Place;
import org.partita.sched.place.Room;
import org.partita.sched.place.Term;
import org.partita.sched.plan.Sketch;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Dimensions;
import org.partita.sched.timeline.Tenure;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;

/** Counts a partition's nodes by the first thing that keeps each from taking a job's hardest chunk now. */
final class NodeCensus {
    private record Finding(Verdict verdict, @Nullable String resource) {}

    private final Board board;
    private final Ask ask;
    private final FailedStarts failed;
    private final BitSet serving;
    private final BitSet open;
    private final Room present;
    private final Room contested;

    NodeCensus(Board board, Sketch sketch, Job job, Ask ask) {
        this.board = board;
        this.ask = ask;
        failed = job.failedStarts();
        serving = board.asks().scopes().serving(ask.queue());
        open = board.asks().scopes().openTo(serving, job.spec());
        present = sketch.openings(Window.PRESENT).room();
        contested = sketch.openings(sketch.contestedBy(ask.length())).room();
    }

    List<Forecast.NodeCount> count() {
        Map<Finding, Integer> counts = new TreeMap<>(
                Comparator.comparing(Finding::verdict).thenComparing(finding -> String.valueOf(finding.resource())));
        for (Berth berth : board.timeline().fleet().berths()) {
            chunkFor(berth).ifPresent(chunk -> counts.merge(judge(berth, chunk), 1, Integer::sum));
        }
        return counts.entrySet().stream()
                .map(each -> new Forecast.NodeCount(
                        each.getKey().verdict(), each.getKey().resource(), each.getValue()))
                .toList();
    }

    private boolean concerns(Berth berth) {
        return ask.reservation().isPresent()
                ? serving.get(berth.index())
                : berth.tenure().equals(Tenure.OWN)
                        && berth.node().partition().equals(ask.queue().partition());
    }

    /** A suspended job needs on each of its own nodes what it gave back there. */
    private Optional<Term> chunkFor(Berth berth) {
        return ask.demand().terms().stream()
                .filter(term -> ask.resumes().isPresent() ? term.scope().get(berth.index()) : concerns(berth))
                .findFirst();
    }

    private Finding judge(Berth berth, Term chunk) {
        boolean isNew = ask.resumes().isEmpty();
        if (isNew && !open.get(berth.index())) {
            return new Finding(serving.get(berth.index()) ? Verdict.NO_ACCESS : Verdict.OTHER_QUEUE, null);
        }
        Place place = ask.demand().place();
        return chunk.matched().values().entrySet().stream()
                .filter(asked -> !Offers.meets(asked.getKey(), berth.available().get(asked.getKey()), asked.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> lacking(chunk, berth.track().capacity()))
                .map(resource -> new Finding(Verdict.LACKS, resource))
                .or(() -> when(isNew ? !berth.isUsable() : !berth.node().up(), Verdict.UNAVAILABLE))
                .or(() -> when(isNew && failed.avoids(berth.node().name()), Verdict.FAILED_TO_START))
                .or(() -> when(berth.sleeps(), Verdict.ASLEEP))
                .or(() -> lacking(chunk, present.free(berth)).map(resource -> new Finding(Verdict.BUSY, resource)))
                .or(() -> when(!present.seats(berth, place), Verdict.EXCLUSIVE))
                .or(() -> when(
                        lacking(chunk, contested.free(berth)).isPresent() || !contested.seats(berth, place),
                        Verdict.BOOKED))
                .orElse(new Finding(Verdict.FREE, null));
    }

    private Optional<String> lacking(Term chunk, Amounts free) {
        Dimensions dimensions = board.timeline().fleet().dimensions();
        return chunk.taken().values().keySet().stream()
                .filter(name -> chunk.taken().amount(name) > Math.max(0, free.get(dimensions.indexOf(name))))
                .findFirst();
    }

    private static Optional<Finding> when(boolean condition, Verdict verdict) {
        return condition ? Optional.of(new Finding(verdict, null)) : Optional.empty();
    }
}
