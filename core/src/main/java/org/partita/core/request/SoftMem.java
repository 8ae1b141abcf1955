package org.partita.core.request;

import static org.partita.core.resource.BuiltIn.MEM;
import static org.partita.core.resource.BuiltIn.SOFT_MEM;

import org.partita.core.error.ErrorCode;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** A chunk's soft_mem is booked on its node in place of its mem, which is then only the limit that kills. */
public final class SoftMem {
    private SoftMem() {}

    /** The chunk as a node's books have it. */
    public static Resources booked(Resources chunk) {
        Value soft = chunk.get(SOFT_MEM);
        return soft == null ? chunk : chunk.with(MEM, soft).without(SOFT_MEM);
    }

    /** A request for which nodes book all the mem that it may use. */
    public static Request bookingMem(Request request) {
        return new Request(
                request.resources(),
                request.select().map(chunk -> chunk.has(MEM) ? chunk.without(SOFT_MEM) : chunk),
                request.place(),
                request.given());
    }

    /** What a node must have in all for a chunk that books less: the mem that the chunk may grow to. */
    public static Resources ceiling(Resources chunk) {
        return chunk.has(SOFT_MEM) ? chunk.only(MEM::equals) : Resources.NONE;
    }

    /** The most that a site allows. What bounds mem bounds what is booked in its place. */
    public static Resources most(Resources most) {
        Value mem = most.get(MEM);
        return mem == null ? most : most.orElse(Resources.NONE.with(SOFT_MEM, mem));
    }

    /** Fills in defaults. No default books less than the mem that was asked for. */
    static Resources filled(Resources asked, Resources defaults) {
        return asked.orElse(asked.has(MEM) ? defaults.without(SOFT_MEM) : defaults);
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
