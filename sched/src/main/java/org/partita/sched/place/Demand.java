package org.partita.sched.place;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.request.Place;
import org.partita.core.value.Resources;
import org.partita.sched.timeline.Allowance;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Claims;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.Pool;
import org.partita.sched.timeline.Window;

/** What a job needs of nodes, pools and limits, whatever its walltime. Jobs that need the same share one. */
public final class Demand {
    private final List<Term> terms;
    private final Term least;
    private final Place place;
    private final List<Pool> pools;
    private final Resources pooled;

    private final List<Allowance.Draw> draws;
    private final List<BitSet> sets;

    public Demand(List<Term> terms, Place place, List<Pool> pools, Resources pooled, List<Allowance.Draw> draws) {
        this(terms, place, pools, pooled, draws, List.of());
    }

    private Demand(
            List<Term> terms,
            Place place,
            List<Pool> pools,
            Resources pooled,
            List<Allowance.Draw> draws,
            List<BitSet> sets) {
        this.draws = draws;
        this.sets = sets;
        this.terms = terms;
        this.place = place;
        this.pools = pools;
        this.pooled = pooled;
        least = terms.size() == 1 ? terms.get(0) : leastOf(terms);
    }

    /** The same, with all its chunks in one of these placement sets; anywhere, if there are none. */
    public Demand within(List<BitSet> placementSets) {
        return new Demand(terms, place, pools, pooled, draws, placementSets);
    }

    public Demand withoutLimits() {
        return new Demand(terms, place, pools, pooled, List.of(), sets);
    }

    /** The same, where no placement set will do. */
    public Demand nowhere() {
        return within(List.of(new BitSet()));
    }

    /** The one way to meet a demand in which each chunk can use a single node. */
    public Assignment onItsOnlyNodes(Fleet fleet) {
        return new Assignment(
                this,
                terms.stream()
                        .map(term -> new Assignment.Pick(
                                term, fleet.berth(term.scope().nextSetBit(0))))
                        .toList());
    }

    public List<BitSet> sets() {
        return sets;
    }

    public List<Allowance.Draw> draws() {
        return draws;
    }

    /** The first run limit that has no room for it now. */
    public Optional<Reason> overLimit() {
        for (Allowance.Draw draw : draws) {
            if (!draw.fits(Window.PRESENT)) {
                return Optional.of(new Reason.OverLimit(
                        draw.allowance().quota(), draw.allowance().inUse()));
            }
        }
        return Optional.empty();
    }

    /** The hardest to place comes first. */
    public List<Term> terms() {
        return terms;
    }

    public Place place() {
        return place;
    }

    /** One chunk lies the same way in every arrangement, and free is the cheapest to search. */
    public Place.Arrangement arrangement() {
        return chunkCount() == 1 ? Place.Arrangement.FREE : place.arrangement();
    }

    /** The nodes that match any of its chunks. */
    public BitSet scope() {
        return least.scope();
    }

    /** What all its chunks use up together. */
    public Resources taken() {
        Resources sum = Resources.NONE;
        for (Term term : terms) {
            sum = sum.plus(term.taken(), term.count());
        }
        return sum;
    }

    /** Why its queue or the server cannot take it now, top jobs aside. */
    public Optional<Reason> poolShortfall() {
        return pools.stream().flatMap(pool -> pool.shortfall(pooled).stream()).findFirst();
    }

    Term hardest() {
        return terms.get(0);
    }

    /** The same as {@link #taken}, in the fleet's dimensions. */
    Amounts need() {
        return terms.stream()
                .map(term -> term.need().times(term.count()))
                .reduce(Amounts::plus)
                .orElseThrow();
    }

    int chunkCount() {
        return least.count();
    }

    /** As many chunks as the job has, each asking only what all of them ask. If these do not fit, the job does not. */
    Term least() {
        return least;
    }

    public boolean fitsPools(Window window) {
        for (Pool pool : pools) {
            if (!pool.hasRoom(pooled, window)) {
                return false;
            }
        }
        for (Allowance.Draw draw : draws) {
            if (!draw.fits(window)) {
                return false;
            }
        }
        return true;
    }

    void claimPools(Claims claims) {
        pools.forEach(pool -> claims.onPool(pool, pooled));
        draws.forEach(claims::onAllowance);
    }

    private static Term leastOf(List<Term> terms) {
        BitSet scope = new BitSet();
        terms.forEach(term -> scope.or(term.scope()));
        Amounts need = terms.stream().map(Term::need).reduce(Amounts::min).orElseThrow();
        return new Term(
                terms.stream().mapToInt(Term::count).sum(), Resources.NONE, need, Resources.NONE, scope, List.of());
    }
}
