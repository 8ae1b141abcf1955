package org.partita.core.limit;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;
import org.partita.core.value.Quantity;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** The value of a limit attribute, as in [u:PBS_GENERIC=2],[g:staff=8],[o:PBS_ALL=100]. */
public record LimitList(Map<LimitEntity, Quantity> limits) {
    private static final Pattern ITEM =
            Pattern.compile("\\[\\s*([ougpOUGP])\\s*:\\s*[\"']?([^=\\]\"]*?)[\"']?\\s*(?:=([^\\]]*))?]");

    /** Parses a list of limits, using {@code parser} for each amount. */
    public static LimitList parse(String text, Function<String, Value> parser) {
        Map<LimitEntity, Quantity> limits = new LinkedHashMap<>();
        for (String item : TextList.parse(text).items()) {
            Matcher parts = match(item);
            if (parts.group(3) == null || !(parser.apply(parts.group(3)) instanceof Quantity max) || max.amount() < 0) {
                throw ErrorCode.BAD_VALUE.because(item + " needs an amount of 0 or more");
            }
            if (limits.put(entity(parts), max) != null) {
                throw ErrorCode.BAD_VALUE.because(entity(parts).text() + " is given twice");
            }
        }
        return new LimitList(limits);
    }

    /** The other list's limits replace those on the same entities. */
    public LimitList plus(LimitList other) {
        Map<LimitEntity, Quantity> sum = new LinkedHashMap<>(limits);
        sum.putAll(other.limits);
        return new LimitList(sum);
    }

    /** Removes the limits on the entities that the text names, with or without their amounts. */
    public LimitList minus(String text) {
        Map<LimitEntity, Quantity> rest = new LinkedHashMap<>(limits);
        TextList.parse(text).items().forEach(item -> rest.remove(entityOf(item)));
        return new LimitList(rest);
    }

    /** Parses the entity of one item, which may lack its amount. */
    public static LimitEntity entityOf(String item) {
        return entity(match(item));
    }

    /** The stored value, sorted as PBS lists it. */
    public TextList value() {
        return new TextList(limits.entrySet().stream()
                .map(limit ->
                        "[" + limit.getKey().text() + "=" + limit.getValue().text() + "]")
                .sorted()
                .toList());
    }

    private static Matcher match(String item) {
        Matcher parts = ITEM.matcher(item);
        if (!parts.matches() || parts.group(2).isEmpty()) {
            throw ErrorCode.BAD_VALUE.because(
                    "expected [u:NAME=N], [g:NAME=N], [p:NAME=N] or [o:PBS_ALL=N], not '" + item + "'");
        }
        return parts;
    }

    private static LimitEntity entity(Matcher parts) {
        LimitEntity.Type type =
                LimitEntity.Type.of(Character.toLowerCase(parts.group(1).charAt(0)));
        LimitEntity named = new LimitEntity(type, parts.group(2));
        if ((type == LimitEntity.Type.OVERALL) != named.name().equalsIgnoreCase(LimitEntity.EVERYONE.name())) {
            throw ErrorCode.BAD_VALUE.because("o: goes with PBS_ALL, and only with it");
        }
        return type == LimitEntity.Type.OVERALL
                ? LimitEntity.EVERYONE
                : named.name().equalsIgnoreCase(LimitEntity.GENERIC) ? named.generic() : named;
    }
}
