package org.partita.core.request;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * The older way to ask for hosts: nodes=N|HOST[:ppn=P][:ncpus=C|:cpp=C][:property][:resource=value][+...][#excl|#shared|#property...].
 *
 * @param select the same request as chunks
 * @param place one host for each chunk
 */
record LegacyNodeSpec(Select select, Place place) {
    static LegacyNodeSpec parse(String text, ResourceCatalog catalog) {
        List<String> parts = SelectParser.split(text, '#');
        StringJoiner placing = new StringJoiner(":").add("scatter");
        Map<String, Value> properties = new LinkedHashMap<>();
        for (String suffix : parts.subList(1, parts.size())) {
            if (catalog.is(suffix, ResourceDef::isHostLevel)) {
                new SelectParser(catalog).parseField(suffix + "=True", properties);
            } else {
                placing.add(suffix);
            }
        }
        Place place = Place.parse(placing.toString());
        Resources common = new Resources(properties);
        List<Chunk> chunks = SelectParser.split(parts.get(0), '+').stream()
                .map(term -> parseChunk(SelectParser.split(term, ':'), catalog))
                .map(chunk -> new Chunk(chunk.count(), chunk.resources().withDefaults(common)))
                .toList();
        InputLimit.SELECT_CHUNKS.check(chunks.stream().mapToLong(Chunk::count).sum());
        return new LegacyNodeSpec(new Select(chunks), place);
    }

    private static Chunk parseChunk(List<String> fields, ResourceCatalog catalog) {
        SelectParser parser = new SelectParser(catalog);
        Map<String, Value> values = new LinkedHashMap<>();
        int count = 1;
        long processes = 0;
        for (int i = 0; i < fields.size(); i++) {
            String field = fields.get(i);
            if (i == 0 && field.matches("\\d+")) {
                count = SelectParser.parseCount(field);
            } else if (field.matches("(?i)ppn\\s*=.*")) {
                processes =
                        processesPerNode(field.substring(field.indexOf('=') + 1).strip());
                parser.parseField(BuiltInResources.MPIPROCS + "=" + processes, values);
            } else if (field.contains("=")) {
                parser.parseField(field.replaceFirst("(?i)^cpp(?=\\s*=)", BuiltInResources.NCPUS), values);
            } else if (i == 0 && !catalog.is(field, ResourceDef::isHostLevel)) {
                parser.parseField(BuiltInResources.HOST + "=" + field, values);
            } else {
                parser.parseField(field + "=True", values);
            }
        }
        Resources given = new Resources(values);
        if (processes == 0) {
            return new Chunk(count, given);
        }
        // Together with ppn, ncpus is the number of CPUs for each process.
        IntegerValue cpus = new IntegerValue(Math.multiplyExact(
                processes, given.has(BuiltInResources.NCPUS) ? given.amount(BuiltInResources.NCPUS) : 1));
        InputLimit.CPUS.check(cpus.amount());
        return new Chunk(
                count, Resources.NONE.with(BuiltInResources.NCPUS, cpus).withDefaults(given));
    }

    private static long processesPerNode(String text) {
        if (!text.matches("0*[1-9]\\d{0,8}")) {
            throw ErrorCode.BAD_VALUE.about("Resource_List.nodes").because("ppn must be a whole number from 1");
        }
        return Long.parseLong(text);
    }
}
