package org.partita.core.job;

import java.util.LinkedHashMap;
import java.util.Map;
import org.partita.core.json.ApiSchema;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Value;

@ApiSchema(name = "Usage", description = "What a run has used so far. Memory figures are peaks.")
public record ResourceUsage(long wallSeconds, long cpuMillis, long memBytes, long vmemBytes) {
    public static final ResourceUsage NONE = new ResourceUsage(0, 0, 0, 0);

    /** This is far above any real value, and low enough to be summed and shown. */
    private static final long MAX_VALUE = 1L << 53;

    /** Clamps the values, since a mom's report cannot be refused and a counter on its node may be faulty. */
    public ResourceUsage {
        wallSeconds = clamp(wallSeconds);
        cpuMillis = clamp(cpuMillis);
        memBytes = clamp(memBytes);
        vmemBytes = clamp(vmemBytes);
    }

    private static long clamp(long figure) {
        return Math.max(0, Math.min(MAX_VALUE, figure));
    }

    /** Converts the usage to the form of PBS's resources_used. */
    public Resources asResources(long ncpus) {
        Map<String, Value> used = new LinkedHashMap<>();
        used.put("cpupercent", new IntegerValue(cpuMillis / 10 / Math.max(1, wallSeconds)));
        used.put("cput", new DurationValue(cpuMillis / 1000));
        used.put(BuiltInResources.MEM, Size.kilobytesOf(memBytes));
        used.put(BuiltInResources.NCPUS, new IntegerValue(ncpus));
        used.put(BuiltInResources.VMEM, Size.kilobytesOf(vmemBytes));
        used.put(BuiltInResources.WALLTIME, new DurationValue(wallSeconds));
        return new Resources(used);
    }

    /** Adds what the same run has used on another node. */
    public ResourceUsage plusOtherNode(ResourceUsage other) {
        return new ResourceUsage(
                wallSeconds, cpuMillis + other.cpuMillis, memBytes + other.memBytes, vmemBytes + other.vmemBytes);
    }

    /** Adds another run's usage: times are summed, and the higher of each peak is kept. */
    public ResourceUsage plus(ResourceUsage other) {
        return new ResourceUsage(
                wallSeconds + other.wallSeconds,
                cpuMillis + other.cpuMillis,
                Math.max(memBytes, other.memBytes),
                Math.max(vmemBytes, other.vmemBytes));
    }
}
