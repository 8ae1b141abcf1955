package org.partita.core.request;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.partita.core.json.PinnedFormat;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Resources;

/**
 * Everything that a job requests, with defaults applied.
 *
 * @param resources the job's Resource_List: job-wide resources and the totals of its chunks
 * @param select the chunks to place, which PBS calls schedselect
 * @param given what the user requested, before any default
 */
@PinnedFormat("database/resource-request")
public record ResourceRequest(Resources resources, Select select, Place place, Resources given) {
    /** The walltime that is assumed for a job that has none. */
    public static final long FIVE_YEARS = Duration.ofDays(5 * 365).toSeconds();

    public long walltimeOrDefault() {
        return walltimeSeconds().orElse(FIVE_YEARS);
    }

    public OptionalLong walltimeSeconds() {
        return seconds(BuiltInResources.WALLTIME);
    }

    /** Whether the scheduler chooses the job's walltime, from min_walltime to max_walltime. */
    public boolean isShrinkToFit() {
        return resources.has(BuiltInResources.MIN_WALLTIME);
    }

    /** Returns the request with the shortest walltime that it accepts. */
    public ResourceRequest withMinWalltime() {
        return isShrinkToFit() ? withWalltime(resources.amount(BuiltInResources.MIN_WALLTIME)) : this;
    }

    public ResourceRequest withMaxWalltime(long seconds) {
        return new ResourceRequest(
                resources
                        .with(BuiltInResources.MAX_WALLTIME, new DurationValue(seconds))
                        .sorted(),
                select,
                place,
                given);
    }

    public ResourceRequest withWalltime(long seconds) {
        return new ResourceRequest(
                resources
                        .with(BuiltInResources.WALLTIME, new DurationValue(seconds))
                        .sorted(),
                select,
                place,
                given);
    }

    /** Returns the request with only the wanted resources, in its chunks too. */
    public ResourceRequest only(Predicate<String> wanted) {

        return new ResourceRequest(
                resources.filter(wanted), select.map(chunk -> chunk.filter(wanted)), place, given.filter(wanted));
    }

    public OptionalLong seconds(String resource) {
        return resources.get(resource) instanceof DurationValue durationValue
                ? OptionalLong.of(durationValue.seconds())
                : OptionalLong.empty();
    }

    /**
     * Whether the other request is equal and also names its resources in the same order, which is visible in a select.
     */
    public boolean equalsInOrder(ResourceRequest other) {
        return equals(other)
                && resources.hasSameNamesInOrder(other.resources)
                && given.hasSameNamesInOrder(other.given)
                && IntStream.range(0, select.chunks().size())
                        .allMatch(i -> select.chunks()
                                .get(i)
                                .resources()
                                .hasSameNamesInOrder(
                                        other.select.chunks().get(i).resources()));
    }

    public boolean usesResource(String resource) {
        return resources.has(resource)
                || resource.equalsIgnoreCase(place.group())
                || select.chunks().stream().anyMatch(chunk -> chunk.resources().has(resource));
    }
}
