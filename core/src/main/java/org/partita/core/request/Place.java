package org.partita.core.request;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;

/**
 * The value of place: how a job's chunks are spread over hosts, and whether other jobs may share them.
 *
 * @param group a resource for which all the job's nodes must have a value in common
 */
public record Place(
        Arrangement arrangement, Sharing sharing, @Nullable String group) {
    public static final Place FREE = new Place(Arrangement.FREE, Sharing.UNSPECIFIED, null);
    public static final Place PACK = new Place(Arrangement.PACK, Sharing.UNSPECIFIED, null);

    /** How chunks are placed in relation to each other. */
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

    /** Whether the job lets other jobs use its nodes. */
    public enum Sharing {
        UNSPECIFIED,
        SHARED,
        EXCL,
        EXCLHOST
    }

    /** Reads [arrangement][:sharing][:group=RESOURCE], in any order. */
    public static Place parse(String text) {
        Arrangement arrangement = null;
        Sharing sharing = null;
        String group = null;
        for (String field : text.split(":", -1)) {
            String word = field.strip().toUpperCase(Locale.ROOT);
            if (arrangement == null && word.matches("FREE|PACK|V?SCATTER")) {
                arrangement = Arrangement.valueOf(word);
            } else if (sharing == null && word.matches("SHARED|EXCL(HOST)?")) {
                sharing = Sharing.valueOf(word);
            } else if (group == null && word.matches("GROUP\\s*=\\s*[\\w-]+")) {
                group = field.substring(field.indexOf('=') + 1).strip();
            } else {
                throw ErrorCode.BAD_VALUE
                        .about("Resource_List.place")
                        .because(
                                "expected one of free, pack, scatter, vscatter; one of excl, exclhost, shared; and group=RESOURCE");
            }
        }
        return new Place(
                arrangement == null ? Arrangement.FREE : arrangement,
                sharing == null ? Sharing.UNSPECIFIED : sharing,
                group);
    }

    public String text() {
        String words = sharing == Sharing.UNSPECIFIED ? arrangement.name() : arrangement + ":" + sharing;
        return words.toLowerCase(Locale.ROOT) + (group == null ? "" : ":group=" + group);
    }
}
