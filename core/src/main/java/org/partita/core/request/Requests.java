package org.partita.core.request;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Count;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/** Turns the resources that a user wrote, in any of PBS's three styles, into one request. */
public final class Requests {
    private static final Resources ONE_CPU = Resources.NONE.with(BuiltIn.NCPUS, new Count(1));

    private final Catalog catalog;
    private final Resources jobDefaults;
    private final Resources chunkDefaults;

    /**
     * Makes a builder for one queue.
     *
     * @param jobDefaults fill what the job as a whole leaves out
     * @param chunkDefaults fill what each chunk leaves out
     */
    public Requests(Catalog catalog, Resources jobDefaults, Resources chunkDefaults) {
        this.catalog = catalog;
        this.jobDefaults = jobDefaults;
        this.chunkDefaults = chunkDefaults.orElse(ONE_CPU);
    }

    /** Types the words of a -l option. A name without a value is a boolean that is true. */
    public static Resources parse(Map<String, String> written, Catalog catalog) {
        Map<String, Value> values = new LinkedHashMap<>();
        written.forEach((name, text) -> {
            ResourceDef def = catalog.require(name, "Resource_List." + name);
            try {
                values.put(def.name(), def.parse(text.isEmpty() && def.type() == ResourceType.BOOLEAN ? "True" : text));
            } catch (Refusal refusal) {
                throw refusal.about("Resource_List." + def.name());
            }
        });
        return new Resources(values);
    }

    /** What each chunk of a select or of the older nodes names, before any default. */
    public static Stream<Resources> writtenChunks(Resources given, Catalog catalog) {
        if (given.has(BuiltIn.SELECT)) {
            return Select.parse(text(given, BuiltIn.SELECT), catalog).chunks().stream()
                    .map(Chunk::resources);
        }
        return given.has(BuiltIn.NODES)
                ? NodeSpec.parse(text(given, BuiltIn.NODES), catalog).select().chunks().stream()
                        .map(Chunk::resources)
                : Stream.empty();
    }

    public Request build(Resources given) {
        try {
            if (given.has(BuiltIn.SELECT)) {
                return fromSelect(given);
            }
            if (given.has(BuiltIn.NODES)) {
                return fromNodes(given);
            }
            if (given.has(BuiltIn.PLACE)) {
                throw ErrorCode.PLACE_WITHOUT_SELECT.refusal();
            }
            if (jobDefaults.has(BuiltIn.SELECT) && hostLevel(given).isEmpty()) {
                Request request = fromSelect(given.orElse(jobDefaults.only(BuiltIn.SELECT::equals)));
                return new Request(request.resources(), request.select(), request.place(), given);
            }
            return fromJobWide(given);
        } catch (ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.because("the total of a resource is too large");
        }
    }

    private Request fromSelect(Resources given) {
        if (given.has(BuiltIn.NODES)) {
            throw ErrorCode.NODES_WITH_SELECT.about(BuiltIn.NODES);
        }
        hostLevel(given).values().keySet().stream().findFirst().ifPresent(name -> {
            throw ErrorCode.HOST_RESOURCE_WITH_SELECT.about(name);
        });
        return complete(given, Select.parse(text(given, BuiltIn.SELECT), catalog), place(given, Place.FREE));
    }

    private Request fromNodes(Resources given) {
        if (given.has(BuiltIn.PLACE)) {
            throw ErrorCode.NODES_WITH_SELECT.about(BuiltIn.NODES);
        }
        NodeSpec spec = NodeSpec.parse(text(given, BuiltIn.NODES), catalog);
        Resources jobWide = hostLevel(given);
        Resources shares = shares(jobWide, spec.select().chunkCount());
        Select select = spec.select().map(chunk -> chunk.orElse(shares));
        Resources totals = select.totals();
        for (String name : jobWide.values().keySet()) {
            if (catalog.is(name, ResourceDef::isPooled) && totals.amount(name) < jobWide.amount(name)) {
                throw ErrorCode.BAD_VALUE
                        .about("Resource_List." + name)
                        .because("nodes gives the job only " + text(totals, name) + "; ask for it in one place");
            }
        }
        return complete(given, select, spec.place());
    }

    private Request fromJobWide(Resources given) {
        Chunk only = new Chunk(1, hostLevel(SoftMem.filled(given, jobDefaults)).sorted());
        return complete(given, new Select(List.of(only)), place(given, Place.PACK));
    }

    /** Divides job-wide amounts among chunks, rounding up. */
    private Resources shares(Resources jobWide, int chunks) {
        Map<String, Value> shares = new LinkedHashMap<>(jobWide.values());
        shares.replaceAll((name, value) -> {
            if (!(value instanceof Quantity total) || !catalog.is(name, ResourceDef::isPooled)) {
                return value;
            }
            long share = -Math.floorDiv(-total.amount(), chunks);
            return total instanceof Size ? Size.kilobytesOf(share) : total.withAmount(share);
        });
        return new Resources(shares);
    }

    private Request complete(Resources given, Select asked, Place place) {
        Resources forChunks = hostLevel(chunkDefaults);
        Select select = asked.map(chunk -> SoftMem.filled(chunk, forChunks));
        select.chunks().forEach(chunk -> SoftMem.check(chunk.resources()));
        Resources totals = catalog.filter(select.totals(), ResourceDef::isPooled);
        Limit.PROCESSES.check(totals.amount(BuiltIn.MPIPROCS));
        Resources defaults = catalog.filter(jobDefaults, def -> def.isPooled() || !def.isHostLevel())
                .without(BuiltIn.NODES)
                .without(BuiltIn.SOFT_MEM);
        Resources list = totals.with(BuiltIn.NODECT, new Count(select.chunkCount()))
                .with(BuiltIn.PLACE, new Text(place.text()))
                .orElse(given)
                .orElse(Resources.NONE.with(BuiltIn.SELECT, new Text(select.text())))
                .orElse(defaults);
        return new Request(list.sorted(), select, place, given);
    }

    private Place place(Resources given, Place otherwise) {
        Value place = given.orElse(jobDefaults).get(BuiltIn.PLACE);
        return place == null ? otherwise : Place.parse(place.text());
    }

    private Resources hostLevel(Resources resources) {
        return catalog.filter(resources, ResourceDef::isHostLevel);
    }

    private static String text(Resources resources, String name) {
        return requireNonNull(resources.get(name)).text();
    }
}
