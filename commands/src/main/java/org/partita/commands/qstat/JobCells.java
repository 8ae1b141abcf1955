package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.commands.layout.Status;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;

/** What the tables of jobs show. */
final class JobCells {
    /** Aligned to the right, it stands one place from the edge. */
    static final String NONE = "-- ";

    static final String CPU_TIME = "cput";

    private JobCells() {}

    static Function<Status, String> text(Attribute<?> attribute) {
        return job -> job.text(attribute).orElse(NONE);
    }

    static Function<Status, String> requested(String resource) {
        return job -> job.resource(RESOURCE_LIST, resource).orElse(NONE);
    }

    static String user(Status job) {
        String owner = job.text(OWNER).orElse(NONE);
        int at = owner.lastIndexOf('@');
        return at < 0 ? owner : owner.substring(0, at);
    }

    static String cpuTime(Status job) {
        return job.resource(RESOURCES_USED, CPU_TIME).orElse("0");
    }

    static String requestedTime(Status job) {
        return time(job, RESOURCE_LIST).map(JobCells::hoursAndMinutes).orElse(NONE);
    }

    static String elapsedTime(Status job) {
        return time(job, RESOURCES_USED).map(JobCells::hoursAndMinutes).orElse(NONE);
    }

    /** Of an array's subjobs, or else of a job's time. A subjob that has ended is done, however little it used. */
    static String percentDone(Status job) {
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
        long limit = time(job, RESOURCE_LIST).map(Span::seconds).orElse(0L);
        return time(job, RESOURCES_USED)
                .filter(used -> limit > 0)
                .map(used -> Math.min(100, used.seconds() * 100 / limit) + " ")
                .orElse(NONE);
    }

    /** CPU time for a job that asks for it, else walltime. */
    private static Optional<Span> time(Status job, Attribute<Resources> list) {
        boolean countsCpu = job.resource(RESOURCE_LIST, CPU_TIME).isPresent();
        return job.resource(list, countsCpu ? CPU_TIME : BuiltIn.WALLTIME).map(Span::parse);
    }

    private static String hoursAndMinutes(Span span) {
        String text = span.text();
        return text.substring(0, text.lastIndexOf(':'));
    }
}
