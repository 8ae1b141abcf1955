package org.partita.core.request;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/**
 * Builds one request from the resources that a user wrote, in any of PBS's three styles: select, nodes, or job-wide
 * resources.
 */
public final class ResourceRequestBuilder {
    private static final Resources ONE_CPU = Resources.NONE.with(BuiltInResources.NCPUS, new IntegerValue(1));

    private final ResourceCatalog catalog;
    private final Resources jobDefaults;
    private final Resources chunkDefaults;

    /**
     * Makes a builder for one queue.
     *
     * @param jobDefaults fill what the job as a whole leaves out
     * @param chunkDefaults fill what each chunk leaves out
     */
    public ResourceRequestBuilder(ResourceCatalog catalog, Resources jobDefaults, Resources chunkDefaults) {
        this.catalog = catalog;
        this.jobDefaults = jobDefaults;
        this.chunkDefaults = chunkDefaults.withDefaults(ONE_CPU);
    }

    /** Parses the items of a -l option into typed values. A name without a value is a boolean that is true. */
    public static Resources parse(Map<String, String> written, ResourceCatalog catalog) {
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

    /** The resources that each chunk of a select, or of the older nodes syntax, names before any default. */
    public static Stream<Resources> writtenChunks(Resources given, ResourceCatalog catalog) {
        if (given.has(BuiltInResources.SELECT)) {
            return Select.parse(text(given, BuiltInResources.SELECT), catalog).chunks().stream()
                    .map(Chunk::resources);
        }
        return given.has(BuiltInResources.NODES)
                ? LegacyNodeSpec.parse(text(given, BuiltInResources.NODES), catalog).select().chunks().stream()
                        .map(Chunk::resources)
                : Stream.empty();
    }

    public ResourceRequest build(Resources given) {
        try {
            if (given.has(BuiltInResources.SELECT)) {
                return fromSelect(given);
            }
            if (given.has(BuiltInResources.NODES)) {
                return fromNodes(given);
            }
            if (given.has(BuiltInResources.PLACE)) {
                throw ErrorCode.PLACE_WITHOUT_SELECT.refusal();
            }
            if (jobDefaults.has(BuiltInResources.SELECT) && hostLevel(given).isEmpty()) {
                ResourceRequest request =
                        fromSelect(given.withDefaults(jobDefaults.filter(BuiltInResources.SELECT::equals)));
                return new ResourceRequest(request.resources(), request.select(), request.place(), given);
            }
            return fromJobWide(given);
        } catch (ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.because("the total of a resource is too large");
        }
    }

    private ResourceRequest fromSelect(Resources given) {
        if (given.has(BuiltInResources.NODES)) {
            throw ErrorCode.NODES_WITH_SELECT.about(BuiltInResources.NODES);
        }
        hostLevel(given).values().keySet().stream().findFirst().ifPresent(name -> {
            throw ErrorCode.HOST_RESOURCE_WITH_SELECT.about(name);
        });
        return complete(given, Select.parse(text(given, BuiltInResources.SELECT), catalog), place(given, Place.FREE));
    }

    private ResourceRequest fromNodes(Resources given) {
        if (given.has(BuiltInResources.PLACE)) {
            throw ErrorCode.NODES_WITH_SELECT.about(BuiltInResources.NODES);
        }
        LegacyNodeSpec spec = LegacyNodeSpec.parse(text(given, BuiltInResources.NODES), catalog);
        Resources jobWide = hostLevel(given);
        Resources shares = divideAmongChunks(jobWide, spec.select().chunkCount());
        Select select = spec.select().map(chunk -> chunk.withDefaults(shares));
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

    private ResourceRequest fromJobWide(Resources given) {
        Chunk only =
                new Chunk(1, hostLevel(SoftMem.withDefaults(given, jobDefaults)).sorted());
        return complete(given, new Select(List.of(only)), place(given, Place.PACK));
    }

    /** Divides job-wide amounts among chunks, rounding up. */
    private Resources divideAmongChunks(Resources jobWide, int chunks) {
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

    private ResourceRequest complete(Resources given, Select asked, Place place) {
        Resources forChunks = hostLevel(chunkDefaults);
        Select select = asked.map(chunk -> SoftMem.withDefaults(chunk, forChunks));
        select.chunks().forEach(chunk -> SoftMem.check(chunk.resources()));
        Resources totals = catalog.filter(select.totals(), ResourceDef::isPooled);
        InputLimit.MPI_PROCESSES.check(totals.amount(BuiltInResources.MPIPROCS));
        Resources defaults = catalog.filter(jobDefaults, def -> def.isPooled() || !def.isHostLevel())
                .without(BuiltInResources.NODES)
                .without(BuiltInResources.SOFT_MEM);
        Resources list = totals.with(BuiltInResources.NODECT, new IntegerValue(select.chunkCount()))
                .with(BuiltInResources.PLACE, new Text(place.text()))
                .withDefaults(given)
                .withDefaults(Resources.NONE.with(BuiltInResources.SELECT, new Text(select.text())))
                .withDefaults(defaults);
        return new ResourceRequest(list.sorted(), select, place, given);
    }

    private Place place(Resources given, Place otherwise) {
        Value place = given.withDefaults(jobDefaults).get(BuiltInResources.PLACE);
        return place == null ? otherwise : Place.parse(place.text());
    }

    private Resources hostLevel(Resources resources) {
        return catalog.filter(resources, ResourceDef::isHostLevel);
    }

    private static String text(Resources resources, String name) {
        return requireNonNull(resources.get(name)).text();
    }
}
