package org.partita.mom.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.partita.core.value.ByteText;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.mom.run.CannotStartException;

/** The format of the files that a mom and its shepherds exchange: key=value, each ended by NUL. Keys may repeat. */
public final class ShepherdFields {
    private final List<String> entries = new ArrayList<>();

    public static ShepherdFields parse(byte[] bytes) {
        String[] pieces = ByteText.decode(bytes).split("\0", -1);
        ShepherdFields fields = new ShepherdFields();
        fields.entries.addAll(Arrays.asList(pieces).subList(0, pieces.length - 1));
        return fields;
    }

    public ShepherdFields add(String key, Object value) {
        String entry = key + "=" + value;
        if (entry.indexOf('\0') >= 0) {
            throw new CannotStartException(
                    EndCause.DECLINED, "a variable, argument or path of the job holds a NUL character");
        }
        entries.add(entry);
        return this;
    }

    public ShepherdFields without(String key) {
        ShepherdFields rest = new ShepherdFields();
        entries.stream().filter(entry -> !entry.startsWith(key + "=")).forEach(rest.entries::add);
        return rest;
    }

    public List<String> all(String key) {
        String prefix = key + "=";
        return entries.stream()
                .filter(entry -> entry.startsWith(prefix))
                .map(entry -> entry.substring(prefix.length()))
                .toList();
    }

    public Optional<String> first(String key) {
        return all(key).stream().findFirst();
    }

    public long number(String key, long absent) {
        return first(key).map(Long::parseLong).orElse(absent);
    }

    public byte[] bytes() {
        StringBuilder text = new StringBuilder();
        entries.forEach(entry -> text.append(entry).append('\0'));
        return ByteText.encode(text.toString());
    }
}
