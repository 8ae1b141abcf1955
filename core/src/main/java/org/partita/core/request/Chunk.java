package org.partita.core.request;

import java.util.StringJoiner;
import org.partita.core.value.Resources;

/** One term of a select: this many chunks, each with these resources on a single node. */
public record Chunk(int count, Resources resources) {
    public String text() {
        StringJoiner fields = new StringJoiner(":").add(Integer.toString(count));
        resources.values().forEach((name, value) -> fields.add(name + "=" + SelectParser.quoted(value.text())));
        return fields.toString();
    }
}
