package org.partita.core.job;

import java.util.OptionalLong;

/**
 * Formats and parses job ids: 12, 12.server, 12[] for an array and 12[3] for a subjob. Internally, a subjob's id packs
 * its array's number and its index into one long, above all other ids, so an array's subjobs are adjacent in any sorted
 * index of ids.
 */
public final class JobIds {
    /** The id of a hypothetical job in a dry run. It sorts after every real job, and no real job has it. */
    public static final long DRY_RUN_ID = (1L << 34) - 1;

    public static final long FIRST_SUBJOB = 1L << 62;

    private static final int INDEX_BITS = 28;

    private JobIds() {}

    /** Formats the id of a job or a subjob. An array needs {@link #format(Job, String)}. */
    public static String format(long id, String server) {
        return formatShort(id) + "." + server;
    }

    public static String format(Job job, String server) {
        return format(job.id(), job.isArray(), server);
    }

    public static String format(long id, boolean isArray, String server) {
        return isArray ? formatArray(id, server) : format(id, server);
    }

    public static String formatArray(long number, String server) {
        return number + "[]." + server;
    }

    /** Formats an id without the server's name. */
    public static String formatShort(long id) {
        return isSubjob(id) ? numberOf(id) + "[" + indexOf(id) + "]" : Long.toString(id);
    }

    /** The id, or nothing if the text does not name exactly one job. */
    public static OptionalLong parse(String text) {
        return JobRef.parse(text).filter(ref -> !ref.isRange()).stream()
                .mapToLong(JobRef::id)
                .findFirst();
    }

    public static long subjob(long array, int index) {
        return FIRST_SUBJOB | array << INDEX_BITS | index;
    }

    public static boolean isSubjob(long id) {
        return id >= FIRST_SUBJOB;
    }

    /** A job's own number, or that of a subjob's array. */
    public static long numberOf(long id) {
        return isSubjob(id) ? (id - FIRST_SUBJOB) >> INDEX_BITS : id;
    }

    public static int indexOf(long subjob) {
        return (int) (subjob & ((1L << INDEX_BITS) - 1));
    }
}
