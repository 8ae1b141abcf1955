package org.partita.core.request;

import java.util.Locale;
import org.partita.core.error.ErrorCode;

/** How a job's chunks lie on hosts, and whether other jobs may join them. */
public record Place(Arrangement arrangement, Sharing sharing) {
    public static final Place FREE = new Place(Arrangement.FREE, Sharing.UNSPECIFIED);
    public static final Place PACK = new Place(Arrangement.PACK, Sharing.UNSPECIFIED);

    /** Where chunks lie in relation to each other. */
    public enum Arrangement {
        /** Anywhere. */
        FREE,
        /** All on one host. */
        PACK,
        /** Each on a host of its own. */
        SCATTER,
        /** Each on a node of its own. */
        VSCATTER
    }

    /** What the job says about other jobs on its nodes. */
    public enum Sharing {
        UNSPECIFIED,
        SHARED,
        EXCL,
        EXCLHOST
    }

    /** Reads [arrangement][:sharing], in either order. */
    public static Place parse(String text) {
        Arrangement arrangement = null;
        Sharing sharing = null;
        for (String field : text.split(":", -1)) {
            String word = field.strip().toUpperCase(Locale.ROOT);
            if (arrangement == null && word.matches("FREE|PACK|V?SCATTER")) {
                arrangement = Arrangement.valueOf(word);
            } else if (sharing == null && word.matches("SHARED|EXCL(HOST)?")) {
                sharing = Sharing.valueOf(word);
            } else {
                throw ErrorCode.BAD_VALUE
                        .about("Resource_List.place")
                        .because("expected one of free, pack, scatter, vscatter and one of excl, exclhost, shared");
            }
        }
        return new Place(
                arrangement == null ? Arrangement.FREE : arrangement, sharing == null ? Sharing.UNSPECIFIED : sharing);
    }

    public String text() {
        String words = sharing == Sharing.UNSPECIFIED ? arrangement.name() : arrangement + ":" + sharing;
        return words.toLowerCase(Locale.ROOT);
    }
}
