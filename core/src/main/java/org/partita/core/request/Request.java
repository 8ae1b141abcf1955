package org.partita.core.request;

import java.util.OptionalLong;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;

/**
 * Everything that a job asks for, with defaults applied.
 *
 * @param resources the job's Resource_List: job-wide resources and the totals of its chunks
 * @param select the chunks to place, which PBS calls schedselect
 */
public record Request(Resources resources, Select select, Place place) {
    public OptionalLong walltimeSeconds() {
        return resources.get(BuiltIn.WALLTIME) instanceof Span span
                ? OptionalLong.of(span.seconds())
                : OptionalLong.empty();
    }

    public boolean uses(String resource) {
        return resources.has(resource)
                || select.chunks().stream().anyMatch(chunk -> chunk.resources().has(resource));
    }
}
