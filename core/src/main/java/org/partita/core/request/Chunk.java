package org.partita.core.request;

import org.partita.core.value.Resources;

/** One term of a select: this many chunks, each with these resources on a single node. */
public record Chunk(int count, Resources resources) {
    public String text() {
        return resources.isEmpty() ? Integer.toString(count) : count + ":" + resources.text();
    }
}
