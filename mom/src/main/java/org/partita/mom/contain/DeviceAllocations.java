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

/** Records which of a host's numbered CPUs, or GPUs, are allocated to which runs. */
final class DeviceAllocations {
    private final Map<RunId, List<Integer>> allocated = new HashMap<>();
    private final Set<RunId> yielding = new HashSet<>();
    private final Set<RunId> ending = new HashSet<>();

    private final Map<Integer, ?> coreByCpu;

    DeviceAllocations() {
        this(Map.of());
    }

    /** Creates the record for CPUs, given the core that each hardware thread belongs to. */
    DeviceAllocations(Map<Integer, ?> coreByCpu) {
        this.coreByCpu = coreByCpu;
    }

    /**
     * Returns up to {@code count} candidates that no active run is using. Unallocated ones come before those of
     * suspended or ending runs.
     */
    List<Integer> chooseFree(List<Integer> candidates, long count) {
        Set<Integer> used = allocatedTo(run -> !yielding.contains(run));
        return chooseLeastBusy(
                candidates.stream().filter(unit -> !used.contains(unit)).toList(), count);
    }

    /**
     * Like {@link #chooseFree}, but falls back to candidates that are in use. Among equals, threads of the least busy cores
     * come first.
     */
    List<Integer> chooseLeastBusy(List<Integer> candidates, long count) {
        Set<Integer> used = allocatedTo(run -> !yielding.contains(run));
        Set<Integer> suspended = allocatedTo(run -> !ending.contains(run));
        Set<Integer> kept = allocatedTo(yielding::contains);
        Map<Object, Integer> busy = new HashMap<>();
        used.stream().filter(coreByCpu::containsKey).forEach(cpu -> busy.merge(coreByCpu.get(cpu), 1, Integer::sum));
        return candidates.stream()
                .sorted(Comparator.<Integer, Boolean>comparing(used::contains)
                        .thenComparing(
                                unit -> coreByCpu.containsKey(unit) ? busy.getOrDefault(coreByCpu.get(unit), 0) : 0)
                        .thenComparing(suspended::contains)
                        .thenComparing(kept::contains))
                .limit(count)
                .toList();
    }

    void allocate(RunId run, List<Integer> units) {
        release(run);
        if (!units.isEmpty()) {
            allocated.put(run, units);
        }
    }

    /** Notes that the run is suspended, so the server may already have given its resources to another run. */
    void yielding(RunId run) {
        if (allocated.containsKey(run)) {
            yielding.add(run);
        }
    }

    /**
     * Notes that the run is ending. Its devices are reassigned before those of a suspended run, which will want them
     * back.
     */
    void ending(RunId run) {
        yielding(run);
        if (allocated.containsKey(run)) {
            ending.add(run);
        }
    }

    void release(RunId run) {
        ending.remove(run);
        allocated.remove(run);
        yielding.remove(run);
    }

    private Set<Integer> allocatedTo(Predicate<RunId> holder) {
        return allocated.entrySet().stream()
                .filter(entry -> holder.test(entry.getKey()))
                .flatMap(entry -> entry.getValue().stream())
                .collect(Collectors.toSet());
    }
}
