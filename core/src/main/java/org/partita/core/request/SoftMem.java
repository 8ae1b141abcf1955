package org.partita.core.request;

import static org.partita.core.resource.BuiltInResources.MEM;
import static org.partita.core.resource.BuiltInResources.SOFT_MEM;

import org.partita.core.error.ErrorCode;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * Memory overcommit with soft_mem. A chunk's soft_mem is booked on its node in place of its mem, which is then only the
 * limit at which the job is killed.
 */
public final class SoftMem {
    private SoftMem() {}

    /** The chunk as it is counted on its node, with soft_mem in place of mem. */
    public static Resources booked(Resources chunk) {
        Value soft = chunk.get(SOFT_MEM);
        return soft == null ? chunk : chunk.with(MEM, soft).without(SOFT_MEM);
    }

    /** Returns the request so that nodes book all the mem that it may use. */
    public static ResourceRequest ignoringSoftMem(ResourceRequest request) {
        return new ResourceRequest(
                request.resources(),
                request.select().map(chunk -> chunk.has(MEM) ? chunk.without(SOFT_MEM) : chunk),
                request.place(),
                request.given());
    }

    /** The total memory that a node must have for a chunk that books less: the mem that the chunk may grow to. */
    public static Resources requiredTotalMem(Resources chunk) {
        return chunk.has(SOFT_MEM) ? chunk.filter(MEM::equals) : Resources.NONE;
    }

    /** Extends a site's maximums, so that a maximum on mem also applies to soft_mem. */
    public static Resources withSoftMemMax(Resources max) {
        Value mem = max.get(MEM);
        return mem == null ? max : max.withDefaults(Resources.NONE.with(SOFT_MEM, mem));
    }

    /** Fills in defaults. A default soft_mem does not apply to a chunk that requests mem. */
    static Resources withDefaults(Resources asked, Resources defaults) {
        return asked.withDefaults(asked.has(MEM) ? defaults.without(SOFT_MEM) : defaults);
    }

    static void check(Resources chunk) {
        Value mem = chunk.get(MEM);
        if (mem != null && chunk.amount(SOFT_MEM) > chunk.amount(MEM)) {
            throw ErrorCode.BAD_VALUE
                    .about("Resource_List." + SOFT_MEM)
                    .because("it may be at most the chunk's mem, which is " + mem.text());
        }
    }
}
