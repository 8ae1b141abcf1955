package org.partita.core.resource;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The resources that every cluster has. */
public final class BuiltIn {
    public static final String NCPUS = "ncpus";
    public static final String MEM = "mem";
    public static final String SOFT_MEM = "soft_mem";
    public static final String VMEM = "vmem";
    public static final String ARCH = "arch";
    public static final String HOST = "host";
    public static final String VNODE = "vnode";
    public static final String MPIPROCS = "mpiprocs";
    public static final String OMPTHREADS = "ompthreads";
    public static final String CPUT = "cput";
    public static final String WALLTIME = "walltime";
    public static final String SOFT_WALLTIME = "soft_walltime";
    public static final String MIN_WALLTIME = "min_walltime";
    public static final String MAX_WALLTIME = "max_walltime";
    public static final String PREEMPT_TARGETS = "preempt_targets";
    public static final String SELECT = "select";
    public static final String PLACE = "place";
    public static final String NODES = "nodes";
    public static final String NODECT = "nodect";

    static final List<ResourceDef> ALL = List.of(
            new ResourceDef(NCPUS, ResourceType.LONG, "hqnm"),
            new ResourceDef(MEM, ResourceType.SIZE, "hqnm"),
            new ResourceDef(SOFT_MEM, ResourceType.SIZE, "hq"),
            new ResourceDef(VMEM, ResourceType.SIZE, "hqnm"),
            new ResourceDef(ARCH, ResourceType.STRING, "h"),
            new ResourceDef(HOST, ResourceType.STRING, "h"),
            new ResourceDef(VNODE, ResourceType.STRING, "h"),
            new ResourceDef(MPIPROCS, ResourceType.LONG, "hq"),
            new ResourceDef(OMPTHREADS, ResourceType.LONG, "h"),
            new ResourceDef(CPUT, ResourceType.DURATION, "m"),
            new ResourceDef(WALLTIME, ResourceType.DURATION, "m"),
            new ResourceDef(SOFT_WALLTIME, ResourceType.DURATION, "r"),
            new ResourceDef(MIN_WALLTIME, ResourceType.DURATION, ""),
            new ResourceDef(MAX_WALLTIME, ResourceType.DURATION, ""),
            new ResourceDef(PREEMPT_TARGETS, ResourceType.STRING_ARRAY, ""),
            new ResourceDef(SELECT, ResourceType.STRING, ""),
            new ResourceDef(PLACE, ResourceType.STRING, "m"),
            new ResourceDef(NODES, ResourceType.STRING, ""),
            new ResourceDef(NODECT, ResourceType.LONG, "qr"));

    private static final Set<String> ONLY_IN_PBS = Set.of(
            "accelerator",
            "accelerator_memory",
            "accelerator_model",
            "aoe",
            "energy",
            "eoe",
            "file",
            "hbmem",
            "naccelerators",
            "nchunk",
            "netwins",
            "nice",
            "pcput",
            "pmem",
            "pvmem",
            "site",
            "software",
            "vntype");

    private BuiltIn() {}

    /** Whether PBS has it built in, and so a site's configuration may use it without creating it. */
    public static boolean isOnlyInPbs(String name) {
        return ONLY_IN_PBS.contains(name.toLowerCase(Locale.ROOT));
    }

    public static boolean includes(String name) {
        return ALL.stream().anyMatch(def -> def.name().equalsIgnoreCase(name));
    }

    /** Whether a chunk's value says how to start its processes, and so asks nothing of a node. */
    public static boolean describesProcesses(String name) {
        return name.equals(MPIPROCS) || name.equals(OMPTHREADS);
    }
}
