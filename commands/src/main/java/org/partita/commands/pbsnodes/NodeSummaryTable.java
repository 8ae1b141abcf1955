package org.partita.commands.pbsnodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.ListingField;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.Node;
import org.partita.core.json.Json;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;

/** The summary that pbsnodes -S and -Sj print for each node, as a row of a table or as fields. */
final class NodeSummaryTable {
    private static final String NONE = "--";
    private static final String HARDWARE_HEADER = """
            vnode           state           OS       hardware host            queue        mem     ncpus   nmics   ngpus  comment
            --------------- --------------- -------- -------- --------------- ---------- -------- ------- ------- ------- ---------
            """;
    private static final String JOBS_HEADER = """
                                                                    mem       ncpus   nmics   ngpus
            vnode           state           njobs   run   susp      f/t        f/t     f/t     f/t   jobs
            --------------- --------------- ------ ----- ------ ------------ ------- ------- ------- -------
            """;
    private static final List<String> COUNTED = List.of(BuiltInResources.NCPUS, "nmics", "ngpus");

    /** A column, and its key in JSON. */
    private record Item(String key, TableColumn<ApiObject> column, Function<ApiObject, JsonNode> value) {
        static Item text(String key, TableColumn<ApiObject> column) {
            return new Item(key, column, node -> TextNode.valueOf(column.cell().apply(node)));
        }

        static Item count(String key, int width, ToLongFunction<ApiObject> count) {
            return new Item(
                    key,
                    TableColumn.right(width, node -> Long.toString(count.applyAsLong(node))),
                    node -> LongNode.valueOf(count.applyAsLong(node)));
        }
    }

    private final String header;
    private final List<Item> items = new ArrayList<>();
    private final Item last;

    private NodeSummaryTable(String header, Item last) {
        this.header = header;
        this.last = last;
        items.add(Item.text(
                "State", TableColumn.left(15, node -> node.text(Node.STATE).orElse(NONE))));
    }

    static NodeSummaryTable ofHardware() {
        NodeSummaryTable summary = new NodeSummaryTable(
                HARDWARE_HEADER,
                Item.text(
                        "comment",
                        TableColumn.left(0, node -> node.text(Node.COMMENT).orElse(NONE))));
        for (String name : List.of("OS", "hardware")) {
            summary.items.add(Item.text(
                    name,
                    TableColumn.truncating(
                            8,
                            node -> node.resource(Node.RESOURCES_AVAILABLE, name)
                                    .orElse(NONE))));
        }
        summary.items.add(Item.text("host", TableColumn.left(15, NodesByHost::hostOf)));
        summary.items.add(Item.text(
                "queue",
                TableColumn.truncating(10, node -> node.text(Node.QUEUE).orElse(NONE))));
        summary.items.add(Item.text(
                "Memory", TableColumn.right(8, node -> rounded(memory(node, Node.RESOURCES_AVAILABLE)))));
        COUNTED.forEach(name ->
                summary.items.add(Item.count(name, 7, node -> count(node, Node.RESOURCES_AVAILABLE, name))));
        return summary;
    }

    /** Creates the summary of pbsnodes -Sj, given the ids of the suspended jobs. */
    static NodeSummaryTable ofJobs(Set<String> suspended) {
        NodeSummaryTable summary = new NodeSummaryTable(
                JOBS_HEADER,
                new Item(
                        "jobs",
                        TableColumn.left(0, NodeSummaryTable::jobNumbers),
                        node -> jobIds(node.list(Node.JOBS))));
        ToLongFunction<ApiObject> paused =
                node -> jobs(node.list(Node.JOBS)).filter(suspended::contains).count();
        ToLongFunction<ApiObject> all = node -> jobs(node.list(Node.JOBS)).count();
        summary.items.add(Item.count("Total Jobs", 6, all));
        summary.items.add(Item.count("Running Jobs", 5, node -> all.applyAsLong(node) - paused.applyAsLong(node)));
        summary.items.add(Item.count("Suspended Jobs", 6, paused));
        summary.items.add(Item.text(
                "mem f/t",
                TableColumn.right(12, node -> freeOfTotal(list -> memory(node, list), NodeSummaryTable::rounded))));
        COUNTED.forEach(name -> summary.items.add(Item.text(
                name + " f/t",
                TableColumn.right(7, node -> freeOfTotal(list -> count(node, list, name), String::valueOf)))));
        return summary;
    }

    void print(OutputPrinter out, List<ApiObject> nodes, boolean uncut) {
        List<TableColumn<ApiObject>> columns = new ArrayList<>(List.of(TableColumn.left(15, ApiObject::name)));
        items.forEach(item -> columns.add(uncut ? item.column().withoutTruncation() : item.column()));
        TextTable<ApiObject> table = new TextTable<>(header, columns);
        nodes.forEach(node -> table.add(node, " " + last.column().cell().apply(node)));
        table.print(out);
    }

    List<ListingField> fields(ApiObject node) {
        // Open OnDemand reads the state under the name that it has in the long listing.
        Item state = Item.text(Node.STATE.name(), items.get(0).column());
        return Stream.concat(items.stream(), Stream.of(last, state))
                .map(item -> new ListingField(null, item.key(), item.value().apply(node)))
                .toList();
    }

    /** Turns a node's job/cpu entries into an array with each job's id once. */
    static JsonNode jobIds(List<String> cpusInUse) {
        return Json.MAPPER.valueToTree(jobs(cpusInUse).toList());
    }

    private static Stream<String> jobs(List<String> cpusInUse) {
        return cpusInUse.stream()
                .map(entry -> entry.substring(0, entry.lastIndexOf('/')))
                .distinct();
    }

    private static String jobNumbers(ApiObject node) {
        String numbers = jobs(node.list(Node.JOBS))
                .map(id -> id.substring(0, id.indexOf('.')))
                .collect(Collectors.joining(","));
        return numbers.isEmpty() ? NONE : numbers;
    }

    private static String freeOfTotal(ToLongFunction<Attribute<Resources>> amount, Function<Long, String> text) {
        long total = amount.applyAsLong(Node.RESOURCES_AVAILABLE);
        return text.apply(Math.max(0, total - amount.applyAsLong(Node.RESOURCES_ASSIGNED))) + "/" + text.apply(total);
    }

    private static long count(ApiObject node, Attribute<Resources> list, String resource) {
        return node.find(list)
                .map(resources -> resources.path(resource).asLong())
                .orElse(0L);
    }

    private static long memory(ApiObject node, Attribute<Resources> list) {
        return node.resource(list, BuiltInResources.MEM)
                .map(size -> Size.parse(size).bytes())
                .orElse(0L);
    }

    /** Rounds a size to the nearest whole number of the largest unit that fits. */
    private static String rounded(long bytes) {
        Size.Unit unit = Arrays.stream(Size.Unit.values())
                .filter(each -> each.bytes() <= bytes)
                .reduce((smaller, larger) -> larger)
                .orElse(Size.Unit.KB);
        return Math.round((double) bytes / unit.bytes()) + unit.name().toLowerCase(Locale.ROOT);
    }
}
