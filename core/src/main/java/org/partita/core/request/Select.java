package org.partita.core.request;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;

/** The chunks that a job asks for. */
public record Select(List<Chunk> chunks) {
    public Select {
        chunks = List.copyOf(chunks);
    }

    /** Parses [N:]resource=value[:resource=value...][+...]. A quoted value may contain ':' and '+'. */
    public static Select parse(String text, ResourceCatalog catalog) {
        return new SelectParser(catalog).parse(text);
    }

    public int chunkCount() {
        return chunks.stream().mapToInt(Chunk::count).sum();
    }

    /** The resources of each single chunk, in order. */
    public List<Resources> expanded() {
        List<Resources> each = new ArrayList<>();
        chunks.forEach(chunk -> each.addAll(Collections.nCopies(chunk.count(), chunk.resources())));
        return each;
    }

    /** The sum of each quantity over all chunks. */
    public Resources totals() {
        Resources totals = Resources.NONE;
        for (Chunk chunk : chunks) {
            totals = totals.plusExact(chunk.resources(), chunk.count());
        }
        return totals;
    }

    /** Applies a function to the resources of each chunk. */
    public Select map(UnaryOperator<Resources> change) {
        return new Select(chunks.stream()
                .map(chunk -> new Chunk(chunk.count(), change.apply(chunk.resources())))
                .toList());
    }

    public String text() {
        return chunks.stream().map(Chunk::text).collect(Collectors.joining("+"));
    }
}
