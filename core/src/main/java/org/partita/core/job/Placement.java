package org.partita.core.job;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Value;

/** The node of each of a job's chunks, in order. The first runs the script. */
public record Placement(List<Part> parts) {
    /** What a chunk keeps other jobs away from. */
    public enum Exclusion {
        NONE,
        NODE,
        HOST
    }

    /**
     * One chunk on one node.
     *
     * @param slot its number among the chunks on that host, as shown in exec_host
     * @param taken what it uses up on the node
     */
    public record Part(String node, String host, int slot, Resources taken, Exclusion exclusion) {}

    public Placement {
        parts = List.copyOf(parts);
    }

    public String firstNode() {
        return parts.get(0).node();
    }

    public Stream<String> nodes() {
        return parts.stream().map(Part::node).distinct();
    }

    /** As in n1/0*4+n2/0. */
    public String execHost() {
        StringJoiner text = new StringJoiner("+");
        for (Part part : parts) {
            long cpus = part.taken().amount(BuiltIn.NCPUS);
            text.add(part.host() + "/" + part.slot() + (cpus == 1 ? "" : "*" + cpus));
        }
        return text.toString();
    }

    /** As in (n1:ncpus=4:mem=1024kb)+(n2:ncpus=1). */
    public String execVnode() {
        StringJoiner text = new StringJoiner("+");
        for (Part part : parts) {
            StringJoiner fields = new StringJoiner(":", "(", ")").add(part.node());
            part.taken().values().forEach((name, value) -> {
                Value shown = value instanceof Size size ? Size.kilobytesOf(size.bytes()) : value;
                fields.add(name + "=" + shown.text());
            });
            text.add(fields.toString());
        }
        return text.toString();
    }
}
