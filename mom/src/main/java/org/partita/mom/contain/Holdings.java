package org.partita.mom.contain;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.partita.core.job.RunId;

/** Which runs have which of a host's numbered CPUs, or GPUs. */
final class Holdings {
    private final Map<RunId, List<Integer>> held = new HashMap<>();
    private final Set<RunId> yielding = new HashSet<>();
    private final Set<RunId> ending = new HashSet<>();

    private final Map<Integer, ?> cores;

    Holdings() {
        this(Map.of());
    }

    /** For CPUs, each with the core that it is a thread of. */
    Holdings(Map<Integer, ?> cores) {
        this.cores = cores;
    }

    /**
     * Up to a number of the candidates that no other run is using, those that nobody holds first.
     */
    List<Integer> free(List<Integer> candidates, long count) {
        Set<Integer> used = heldBy(run -> !yielding.contains(run));
        return best(candidates.stream().filter(unit -> !used.contains(unit)).toList(), count);
    }

    /** The same, but goes on to those in use. Among equals, the threads of the least busy cores come first. */
    List<Integer> best(List<Integer> candidates, long count) {
        Set<Integer> used = heldBy(run -> !yielding.contains(run));
        Set<Integer> suspended = heldBy(run -> !ending.contains(run));
        Set<Integer> kept = heldBy(yielding::contains);
        Map<Object, Integer> busy = new HashMap<>();
        used.stream().filter(cores::containsKey).forEach(cpu -> busy.merge(cores.get(cpu), 1, Integer::sum));
        return candidates.stream()
                .sorted(Comparator.<Integer, Boolean>comparing(used::contains)
                        .thenComparing(unit -> cores.containsKey(unit) ? busy.getOrDefault(cores.get(unit), 0) : 0)
                        .thenComparing(suspended::contains)
                        .thenComparing(kept::contains))
                .limit(count)
                .toList();
    }

    void hold(RunId run, List<Integer> units) {
        release(run);
        if (!units.isEmpty()) {
            held.put(run, units);
        }
    }

    /** The run is suspended, so the server may already have given its place to another. */
    void yielding(RunId run) {
        if (held.containsKey(run)) {
            yielding.add(run);
        }
    }

    /** What it has goes to others before that of a suspended run, which will want it back. */
    void ending(RunId run) {
        yielding(run);
        if (held.containsKey(run)) {
            ending.add(run);
        }
    }

    void release(RunId run) {
        ending.remove(run);
        held.remove(run);
        yielding.remove(run);
    }

    private Set<Integer> heldBy(Predicate<RunId> holder) {
        return held.entrySet().stream()
                .filter(entry -> holder.test(entry.getKey()))
                .flatMap(entry -> entry.getValue().stream())
                .collect(Collectors.toSet());
    }
}
