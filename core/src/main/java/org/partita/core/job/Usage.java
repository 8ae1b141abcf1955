package org.partita.core.job;

import java.util.LinkedHashMap;
import java.util.Map;
import org.partita.core.json.ApiSchema;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.core.value.Value;

@ApiSchema(name = "Usage", description = "What a run has used so far. Memory figures are peaks.")
public record Usage(long wallSeconds, long cpuMillis, long memBytes, long vmemBytes) {
    public static final Usage NONE = new Usage(0, 0, 0, 0);

    /** Far above any true figure, and low enough to be added up and shown. */
    private static final long MOST = 1L << 53;

    /** A mom's report cannot be refused, and a counter on its node may have gone wrong. */
    public Usage {
        wallSeconds = nearest(wallSeconds);
        cpuMillis = nearest(cpuMillis);
        memBytes = nearest(memBytes);
        vmemBytes = nearest(vmemBytes);
    }

    private static long nearest(long figure) {
        return Math.max(0, Math.min(MOST, figure));
    }

    /** As PBS shows it in resources_used. */
    public Resources asResources(long ncpus) {
        Map<String, Value> used = new LinkedHashMap<>();
        used.put("cpupercent", new Count(cpuMillis / 10 / Math.max(1, wallSeconds)));
        used.put("cput", new Span(cpuMillis / 1000));
        used.put(BuiltIn.MEM, Size.kilobytesOf(memBytes));
        used.put(BuiltIn.NCPUS, new Count(ncpus));
        used.put(BuiltIn.VMEM, Size.kilobytesOf(vmemBytes));
        used.put(BuiltIn.WALLTIME, new Span(wallSeconds));
        return new Resources(used);
    }

    /** With what the same run has used on another node. */
    public Usage beside(Usage other) {
        return new Usage(
                wallSeconds, cpuMillis + other.cpuMillis, memBytes + other.memBytes, vmemBytes + other.vmemBytes);
    }

    /** The times add up. Of the peaks, the higher stays. */
    public Usage plus(Usage other) {
        return new Usage(
                wallSeconds + other.wallSeconds,
                cpuMillis + other.cpuMillis,
                Math.max(memBytes, other.memBytes),
                Math.max(vmemBytes, other.vmemBytes));
    }
}
