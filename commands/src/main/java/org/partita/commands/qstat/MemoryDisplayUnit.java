package org.partita.commands.qstat;

import org.partita.core.value.Size;

/** How the alternate layouts show memory. */
enum MemoryDisplayUnit {
    AS_GIVEN,
    GIGABYTES,
    MEGAWORDS;

    private static final int WORD_BYTES = 8;

    /** Rounds up, so that a small request does not look like none. */
    String format(String size) {
        return switch (this) {
            case AS_GIVEN -> size;
            case GIGABYTES -> roundUpTo(size, Size.Unit.GB.bytes()) + "gb";
            case MEGAWORDS -> roundUpTo(size, Size.Unit.MB.bytes() * WORD_BYTES) + "mw";
        };
    }

    private static long roundUpTo(String size, long unit) {
        return -Math.floorDiv(-Size.parse(size).bytes(), unit);
    }
}
