package org.partita.sched.forecast;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.partita.core.error.Refusal;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.request.Chunk;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/**
 * One way to request less: a resource of qsub's -l option, with a value for each size from the minimum to the maximum.
 */
record RequestVariation(
        Job job, ResourceCatalog catalog, String resource, long minSize, long maxSize, LongFunction<Value> value) {
    private static final long MINUTE = 60;
    private static final long MEGABYTE = Size.Unit.MB.bytes();

    static List<RequestVariation> allOf(Job job, ResourceCatalog catalog) {
        ResourceRequest request = job.request();
        List<RequestVariation> all = new ArrayList<>();
        String time = request.isShrinkToFit() ? BuiltInResources.MIN_WALLTIME : BuiltInResources.WALLTIME;
        long minutes = (request.seconds(time).orElse(ResourceRequest.FIVE_YEARS) - 1) / MINUTE;
        all.add(new RequestVariation(job, catalog, time, 1, minutes, size -> new DurationValue(size * MINUTE)));
        if (request.select().chunks().size() == 1) {
            Chunk chunk = request.select().chunks().get(0);
            all.add(new RequestVariation(
                    job,
                    catalog,
                    BuiltInResources.SELECT,
                    1,
                    chunk.count() - 1L,
                    size -> text(new Chunk((int) size, chunk.resources()))));
            NodeFit.consumables(catalog, chunk.resources(), true).values().forEach((booking, asked) -> {
                String name = booking.equals(BuiltInResources.MEM)
                                && chunk.resources().has(BuiltInResources.SOFT_MEM)
                        ? BuiltInResources.SOFT_MEM
                        : booking;
                long step = asked instanceof Size ? MEGABYTE : 1;
                all.add(new RequestVariation(
                        job,
                        catalog,
                        BuiltInResources.SELECT,
                        1,
                        (chunk.resources().amount(name) - 1) / step,
                        size -> text(new Chunk(
                                chunk.count(),
                                chunk.resources().with(name, ((Quantity) asked).withAmount(size * step))))));
            });
        }
        if (!request.place().equals(Place.FREE)) {
            all.add(new RequestVariation(
                    job, catalog, BuiltInResources.PLACE, 1, 1, size -> new Text(Place.FREE.text())));
        }
        return all.stream()
                .filter(variation -> variation.minSize <= variation.maxSize && variation.isAllowed())
                .toList();
    }

    /**
     * Returns whether the varied request is valid. A job that version 0.1.0 accepted may request more than is allowed
     * now.
     */
    private boolean isAllowed() {
        try {
            apply(maxSize);
            return true;
        } catch (Refusal refusal) {
            return false;
        }
    }

    String option(long size) {
        return "-l " + resource + "=" + value.apply(size).text();
    }

    Job apply(long size) {
        ResourceRequest request = job.request();
        Resources given = catalog.filter(request.resources(), def -> !def.isHostLevel())
                .without(BuiltInResources.NODES)
                .with(BuiltInResources.SELECT, new Text(request.select().text()))
                .with(resource, value.apply(size));
        return job.withRequest(new ResourceRequestBuilder(catalog, Resources.NONE, Resources.NONE).build(given));
    }

    private static Value text(Chunk chunk) {
        return new Text(chunk.text());
    }
}
