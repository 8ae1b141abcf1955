package org.partita.core.resource;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The resources that every cluster has. */
public final class BuiltInResources {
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
    public static final String FILE = "file";
    public static final String NICE = "nice";
    public static final String PCPUT = "pcput";
    public static final String PMEM = "pmem";
    public static final String PVMEM = "pvmem";

    static final List<ResourceDef> FIXED = List.of(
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

    /** Scheduling does not rely on these resources, so a site's custom resource of the same name replaces one. */
    static final List<ResourceDef> REDEFINABLE = List.of(
            new ResourceDef(FILE, ResourceType.SIZE, "m"),
            new ResourceDef(NICE, ResourceType.LONG, "m"),
            new ResourceDef(PCPUT, ResourceType.DURATION, "m"),
            new ResourceDef(PMEM, ResourceType.SIZE, "m"),
            new ResourceDef(PVMEM, ResourceType.SIZE, "m"),
            new ResourceDef("site", ResourceType.STRING, "m"),
            new ResourceDef("software", ResourceType.STRING, ""),
            new ResourceDef("accelerator", ResourceType.BOOLEAN, "h"),
            new ResourceDef("accelerator_memory", ResourceType.SIZE, "hqn"),
            new ResourceDef("accelerator_model", ResourceType.STRING, "h"),
            new ResourceDef("naccelerators", ResourceType.LONG, "hqn"),
            new ResourceDef("hbmem", ResourceType.SIZE, "hqn"),
            new ResourceDef("vntype", ResourceType.STRING_ARRAY, "h"));

    /** PBS's built-in resources that Partita lacks, each with the reason why a job cannot request it. */
    private static final Map<String, String> ONLY_IN_PBS = Map.of(
            "aoe", "Partita does not provision nodes",
            "energy", "Partita does not measure energy",
            "eoe", "Partita has no power profiles",
            "exec_vnode", "it is only reported, as estimated.exec_vnode",
            "nchunk", "put the number of chunks before the first colon of a select",
            "netwins", "Partita does not manage network windows",
            "start_time", "it is only reported, as estimated.start_time; qsub -a sets the earliest start");

    private BuiltInResources() {}

    /** Whether only PBS has this resource built in, so that a site's configuration may use it without creating it. */
    public static boolean isOnlyInPbs(String name) {
        return whyUnsupported(name).isPresent();
    }

    static Optional<String> whyUnsupported(String name) {
        return Optional.ofNullable(ONLY_IN_PBS.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Whether this is a built-in resource that a site cannot redefine. */
    public static boolean isFixed(String name) {
        return FIXED.stream().anyMatch(def -> def.name().equalsIgnoreCase(name));
    }

    /** Whether the resource says how to start a chunk's processes, and so requires nothing of a node. */
    public static boolean describesProcesses(String name) {
        return name.equals(MPIPROCS) || name.equals(OMPTHREADS);
    }
}
