package org.partita.core.request;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** Reads the text of a select. */
final class SelectParser {
    private static final Pattern COUNT = Pattern.compile("\\d+");

    private static final Pattern PLAIN = Pattern.compile("[^:+'\"\\s]+");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"|'([^']*+)'");

    private final ResourceCatalog catalog;

    SelectParser(ResourceCatalog catalog) {
        this.catalog = catalog;
    }

    Select parse(String text) {
        List<Chunk> chunks = new ArrayList<>();
        long total = 0;
        for (String term : split(text, '+')) {
            Chunk chunk = parseChunk(split(term, ':'));
            total += chunk.count();
            InputLimit.SELECT_CHUNKS.check(total);
            chunks.add(chunk);
        }
        return new Select(chunks);
    }

    private Chunk parseChunk(List<String> fields) {
        boolean counted = COUNT.matcher(fields.get(0)).matches();
        Map<String, Value> values = new LinkedHashMap<>();
        fields.subList(counted ? 1 : 0, fields.size()).forEach(field -> parseField(field, values));
        return new Chunk(counted ? parseCount(fields.get(0)) : 1, new Resources(values));
    }

    static int parseCount(String digits) {
        long count = digits.length() > 18 ? Long.MAX_VALUE : Long.parseLong(digits);
        InputLimit.SELECT_CHUNKS.check(count);
        if (count == 0) {
            throw ErrorCode.BAD_VALUE.because("a chunk count must be at least 1");
        }
        return (int) count;
    }

    void parseField(String field, Map<String, Value> values) {
        int equals = field.indexOf('=');
        if (equals <= 0 || equals == field.length() - 1) {
            throw ErrorCode.BAD_VALUE.because("expected resource=value in a chunk, not '" + field + "'");
        }
        ResourceDef def = hostResource(field.substring(0, equals).strip());
        Value value;
        try {
            value = def.parse(unquoted(field.substring(equals + 1).strip()));
        } catch (Refusal refusal) {
            throw refusal.about("select." + def.name());
        }
        if (values.put(def.name(), value) != null) {
            throw ErrorCode.DUPLICATE_IN_CHUNK.about(def.name());
        }
    }

    private ResourceDef hostResource(String name) {
        ResourceDef def = catalog.find(name)
                .orElseThrow(
                        () -> new Refusal(ErrorCode.UNKNOWN_RESOURCE, "Unknown resource: " + name, catalog.hint(name)));
        if (!def.isHostLevel()) {
            throw ErrorCode.INVALID_IN_SELECT.about(name).because("ask for it with -l " + name + "=...");
        }
        return def;
    }

    /**
     * Quotes a value as it must be written in a chunk. Adjacent quoted pieces form one value, so a value can contain
     * both kinds of quote.
     */
    static String quoted(String value) {
        if (PLAIN.matcher(value).matches()) {
            return value;
        }
        return value.contains("\"") && !value.contains("'")
                ? "'" + value + "'"
                : '"' + value.replace("\"", "\"'\"'\"") + '"';
    }

    private static String unquoted(String value) {
        return QUOTED.matcher(value).replaceAll("$1$2");
    }

    static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        char openQuote = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (openQuote != 0) {
                openQuote = c == openQuote ? 0 : openQuote;
            } else if (isQuote(c)) {
                openQuote = c;
            } else if (c == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (openQuote != 0) {
            throw ErrorCode.BAD_VALUE.because("a quote is not closed");
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    private static boolean isQuote(char c) {
        return c == '"' || c == '\'';
    }
}
