package org.partita.commands.qstat;

import org.partita.core.value.Size;

/** How the alternate layouts show memory. */
enum SizeUnit {
    AS_GIVEN,
    GIGABYTES,
    MEGAWORDS;

    private static final int WORD_BYTES = 8;

    /** Rounds up, so that a small request does not look like none. */
    String show(String size) {
        return switch (this) {
            case AS_GIVEN -> size;
            case GIGABYTES -> in(size, Size.Unit.GB.bytes()) + "gb";
            case MEGAWORDS -> in(size, Size.Unit.MB.bytes() * WORD_BYTES) + "mw";
        };
    }

    private static long in(String size, long unit) {
        return -Math.floorDiv(-Size.parse(size).bytes(), unit);
    }
}
