package org.partita.sched.place;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.Chunk;
import org.partita.core.request.Select;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Fleet;

/** Sorts a select's chunks into terms, in the order in which they are best placed. */
public final class Terms {
    private record Shape(Resources taken, Resources matched) {}

    private record Ranked(Term term, long nodes, double share) {}

    /** Chunks that few nodes can take go first, and then the large ones, so that others do not use up their room. */
    private static final Comparator<Ranked> HARDEST_FIRST =
            Comparator.comparingLong(Ranked::nodes).thenComparingDouble(ranked -> -ranked.share());

    private final Catalog catalog;
    private final Fleet fleet;
    private final Scopes scopes;

    /** How many nodes of each size a scope has. */
    private final Map<BitSet, Map<Amounts, Long>> sizes = new HashMap<>();

    public Terms(Catalog catalog, Fleet fleet, Scopes scopes) {
        this.catalog = catalog;
        this.fleet = fleet;
        this.scopes = scopes;
    }

    /** What a suspended run needs again, each chunk on its own node. */
    public List<Term> pinned(String queue, Run run) {
        List<Term> terms = new ArrayList<>();
        for (Placement.Part part : run.placement().parts()) {
            BitSet node = new BitSet();
            fleet.find(part.node(), fleet.tenureOf(queue, part)).ifPresent(berth -> node.set(berth.index()));
            Resources released = run.released(part.taken());
            terms.add(new Term(
                    1,
                    released,
                    fleet.dimensions().of(1, released),
                    Resources.NONE,
                    node,
                    List.of(new Term.Stretch(terms.size(), 1))));
        }
        return terms;
    }

    /** Takes the nodes that the job may use at all. */
    public List<Term> of(BitSet open, Select select) {
        List<Term> terms = new ArrayList<>();
        shapesOf(select)
                .forEach((shape, stretches) -> terms.add(new Term(
                        stretches.stream().mapToInt(Term.Stretch::count).sum(),
                        shape.taken(),
                        fleet.dimensions().of(1, shape.taken()),
                        shape.matched(),
                        scopes.matching(open, shape.matched()),
                        stretches)));
        return terms.size() == 1
                ? terms
                : terms.stream()
                        .map(this::rank)
                        .sorted(HARDEST_FIRST)
                        .map(Ranked::term)
                        .toList();
    }

    private Map<Shape, List<Term.Stretch>> shapesOf(Select select) {
        Map<Shape, List<Term.Stretch>> shapes = new LinkedHashMap<>();
        int position = 0;
        for (Chunk chunk : select.chunks()) {
            int end = position + chunk.count();
            while (position < end) {
                // The job's first chunk may take more than its fellows.
                int count = position == 0 ? 1 : end - position;
                Shape shape = new Shape(
                        NodeFit.taken(catalog, chunk.resources(), position == 0),
                        NodeFit.matched(catalog, chunk.resources()));
                shapes.computeIfAbsent(shape, absent -> new ArrayList<>()).add(new Term.Stretch(position, count));
                position += count;
            }
        }
        return shapes;
    }

    private Ranked rank(Term term) {
        long nodes = 0;
        long chunks = 0;
        for (Map.Entry<Amounts, Long> alike :
                sizes.computeIfAbsent(term.scope(), this::countSizes).entrySet()) {
            int holds = alike.getKey().timesCovering(term.need(), Integer.MAX_VALUE);
            nodes += Math.min(1, holds) * alike.getValue();
            chunks += holds * alike.getValue();
        }
        return new Ranked(term, nodes, 1.0 / chunks);
    }

    private Map<Amounts, Long> countSizes(BitSet scope) {
        return scope.stream()
                .mapToObj(index -> fleet.berth(index).track().capacity())
                .collect(Collectors.groupingBy(size -> size, Collectors.counting()));
    }
}
