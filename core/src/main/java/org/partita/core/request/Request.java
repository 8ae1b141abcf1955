package org.partita.core.request;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.partita.core.json.PinnedFormat;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;

/**
 * Everything that a job asks for, with defaults applied.
 *
 * @param resources the job's Resource_List: job-wide resources and the totals of its chunks
 * @param select the chunks to place, which PBS calls schedselect
 * @param given what was asked for, before any default
 */
@PinnedFormat("database/resource-request")
public record Request(Resources resources, Select select, Place place, Resources given) {
    /** What stands in for a missing walltime. */
    public static final long FIVE_YEARS = Duration.ofDays(5 * 365).toSeconds();

    public long longestSeconds() {
        return walltimeSeconds().orElse(FIVE_YEARS);
    }

    public OptionalLong walltimeSeconds() {
        return seconds(BuiltIn.WALLTIME);
    }

    /** Whether the scheduler chooses its walltime, from min_walltime to max_walltime. */
    public boolean shrinksToFit() {
        return resources.has(BuiltIn.MIN_WALLTIME);
    }

    /** With the least walltime that it accepts. */
    public Request shortest() {
        return shrinksToFit() ? withWalltime(resources.amount(BuiltIn.MIN_WALLTIME)) : this;
    }

    public Request withMaxWalltime(long seconds) {
        return new Request(
                resources.with(BuiltIn.MAX_WALLTIME, new Span(seconds)).sorted(), select, place, given);
    }

    public Request withWalltime(long seconds) {
        return new Request(resources.with(BuiltIn.WALLTIME, new Span(seconds)).sorted(), select, place, given);
    }

    /** The same without some resources, in its chunks too. */
    public Request only(Predicate<String> wanted) {

        return new Request(resources.only(wanted), select.map(chunk -> chunk.only(wanted)), place, given.only(wanted));
    }

    public OptionalLong seconds(String resource) {
        return resources.get(resource) instanceof Span span ? OptionalLong.of(span.seconds()) : OptionalLong.empty();
    }

    /** Whether it is equal, and names its resources in the same order, which shows in a select. */
    public boolean isWrittenAs(Request other) {
        return equals(other)
                && resources.hasOrderOf(other.resources)
                && given.hasOrderOf(other.given)
                && IntStream.range(0, select.chunks().size())
                        .allMatch(i -> select.chunks()
                                .get(i)
                                .resources()
                                .hasOrderOf(other.select.chunks().get(i).resources()));
    }

    public boolean uses(String resource) {
        return resources.has(resource)
                || resource.equalsIgnoreCase(place.group())
                || select.chunks().stream().anyMatch(chunk -> chunk.resources().has(resource));
    }
}
