package org.partita.sched.forecast;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.partita.core.error.Refusal;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.request.Chunk;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/** One way to ask for less: a resource of qsub's -l, with a value for each size from the least to the most. */
record Variation(Job job, Catalog catalog, String resource, long least, long most, LongFunction<Value> value) {
    private static final long MINUTE = 60;
    private static final long MEGABYTE = Size.Unit.MB.bytes();

    static List<Variation> allOf(Job job, Catalog catalog) {
        Request request = job.request();
        List<Variation> all = new ArrayList<>();
        String time = request.shrinksToFit() ? BuiltIn.MIN_WALLTIME : BuiltIn.WALLTIME;
        long minutes = (request.seconds(time).orElse(Request.FIVE_YEARS) - 1) / MINUTE;
        all.add(new Variation(job, catalog, time, 1, minutes, size -> new Span(size * MINUTE)));
        if (request.select().chunks().size() == 1) {
            Chunk chunk = request.select().chunks().get(0);
            all.add(new Variation(
                    job,
                    catalog,
                    BuiltIn.SELECT,
                    1,
                    chunk.count() - 1L,
                    size -> text(new Chunk((int) size, chunk.resources()))));
            NodeFit.taken(catalog, chunk.resources(), true).values().forEach((booked, asked) -> {
                String name = booked.equals(BuiltIn.MEM) && chunk.resources().has(BuiltIn.SOFT_MEM)
                        ? BuiltIn.SOFT_MEM
                        : booked;
                long step = asked instanceof Size ? MEGABYTE : 1;
                all.add(new Variation(
                        job,
                        catalog,
                        BuiltIn.SELECT,
                        1,
                        (chunk.resources().amount(name) - 1) / step,
                        size -> text(new Chunk(
                                chunk.count(),
                                chunk.resources().with(name, ((Quantity) asked).withAmount(size * step))))));
            });
        }
        if (!request.place().equals(Place.FREE)) {
            all.add(new Variation(job, catalog, BuiltIn.PLACE, 1, 1, size -> new Text(Place.FREE.text())));
        }
        return all.stream()
                .filter(variation -> variation.least <= variation.most && variation.isAllowed())
                .toList();
    }

    /** A job that 0.1.0 accepted may ask for more than anyone could now. */
    private boolean isAllowed() {
        try {
            apply(most);
            return true;
        } catch (Refusal refusal) {
            return false;
        }
    }

    String option(long size) {
        return "-l " + resource + "=" + value.apply(size).text();
    }

    Job apply(long size) {
        Request request = job.request();
        Resources given = catalog.filter(request.resources(), def -> !def.isHostLevel())
                .without(BuiltIn.NODES)
                .with(BuiltIn.SELECT, new Text(request.select().text()))
                .with(resource, value.apply(size));
        return job.withRequest(new Requests(catalog, Resources.NONE, Resources.NONE).build(given));
    }

    private static Value text(Chunk chunk) {
        return new Text(chunk.text());
    }
}
