package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.commands.layout.ApiObject;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Resources;

/** Computes the cells of qstat's job tables. */
final class JobCells {
    /**
     * The placeholder for a missing value. Its trailing space keeps it one column from the edge when it is
     * right-aligned.
     */
    static final String NONE = "-- ";

    static final String CPU_TIME = "cput";

    private JobCells() {}

    static Function<ApiObject, String> text(Attribute<?> attribute) {
        return job -> job.text(attribute).orElse(NONE);
    }

    static Function<ApiObject, String> requested(String resource) {
        return job -> job.resource(RESOURCE_LIST, resource).orElse(NONE);
    }

    static String user(ApiObject job) {
        String owner = job.text(OWNER).orElse(NONE);
        int at = owner.lastIndexOf('@');
        return at < 0 ? owner : owner.substring(0, at);
    }

    static String cpuTime(ApiObject job) {
        return job.resource(RESOURCES_USED, CPU_TIME).orElse("0");
    }

    static String requestedTime(ApiObject job) {
        return time(job, RESOURCE_LIST).map(JobCells::hoursAndMinutes).orElse(NONE);
    }

    static String elapsedTime(ApiObject job) {
        return time(job, RESOURCES_USED).map(JobCells::hoursAndMinutes).orElse(NONE);
    }

    /**
     * Returns the percentage of an array's subjobs that are done, or else of a job's time that is used. A subjob that
     * has ended counts as 100, however little time it used.
     */
    static String percentDone(ApiObject job) {
        if (job.text(JobAttributes.STATE)
                .filter(state ->
                        state.equals("X") || (state.equals("F") && job.name().matches(".*\\[\\d+].*")))
                .isPresent()) {
            return "100 ";
        }
        long[] subjobs = job.text(JobAttributes.ARRAY_STATE_COUNT).stream()
                .flatMap(counts -> Stream.of(counts.strip().split(" ")))
                .mapToLong(count -> Long.parseLong(count.substring(count.indexOf(':') + 1)))
                .toArray();
        if (subjobs.length > 0) {
            return 100 * subjobs[subjobs.length - 1] / LongStream.of(subjobs).sum() + " ";
        }
        long limit = time(job, RESOURCE_LIST).map(DurationValue::seconds).orElse(0L);
        return time(job, RESOURCES_USED)
                .filter(used -> limit > 0)
                .map(used -> Math.min(100, used.seconds() * 100 / limit) + " ")
                .orElse(NONE);
    }

    /** Returns CPU time for a job that requests it, and otherwise walltime. */
    private static Optional<DurationValue> time(ApiObject job, Attribute<Resources> list) {
        boolean countsCpu = job.resource(RESOURCE_LIST, CPU_TIME).isPresent();
        return job.resource(list, countsCpu ? CPU_TIME : BuiltInResources.WALLTIME)
                .map(DurationValue::parse);
    }

    private static String hoursAndMinutes(DurationValue duration) {
        String text = duration.text();
        return text.substring(0, text.lastIndexOf(':'));
    }
}
