package org.partita.core.limit;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.value.Quantity;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** The value of a limit attribute, as in [u:PBS_GENERIC=2],[g:staff=8],[o:PBS_ALL=100]. */
public record LimitList(Map<Holder, Quantity> limits) {
    private static final Pattern ITEM =
            Pattern.compile("\\[\\s*([ougpOUGP])\\s*:\\s*[\"']?([^=\\]\"]*?)[\"']?\\s*(?:=([^\\]]*))?]");

    /** The parser reads one amount. */
    public static LimitList parse(String text, Function<String, Value> parser) {
        Map<Holder, Quantity> limits = new LinkedHashMap<>();
        for (String item : TextList.parse(text).items()) {
            Matcher parts = match(item);
            if (parts.group(3) == null
                    || !(parser.apply(parts.group(3)) instanceof Quantity most)
                    || most.amount() < 0) {
                throw ErrorCode.BAD_VALUE.because(item + " needs an amount of 0 or more");
            }
            if (limits.put(holder(parts), most) != null) {
                throw ErrorCode.BAD_VALUE.because(holder(parts).text() + " is given twice");
            }
        }
        return new LimitList(limits);
    }

    /** The other's limits replace those on the same holders. */
    public LimitList plus(LimitList other) {
        Map<Holder, Quantity> sum = new LinkedHashMap<>(limits);
        sum.putAll(other.limits);
        return new LimitList(sum);
    }

    /** Drops the limits on the holders that a text names, with or without their amounts. */
    public LimitList minus(String text) {
        Map<Holder, Quantity> rest = new LinkedHashMap<>(limits);
        TextList.parse(text).items().forEach(item -> rest.remove(holderOf(item)));
        return new LimitList(rest);
    }

    /** Reads one item, with or without its amount. */
    public static Holder holderOf(String item) {
        return holder(match(item));
    }

    /** Sorted, as PBS lists them. */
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

    private static Holder holder(Matcher parts) {
        Holder.Type type = Stream.of(Holder.Type.values())
                .filter(each -> each.name().regionMatches(true, 0, parts.group(1), 0, 1))
                .findFirst()
                .orElseThrow();
        Holder named = new Holder(type, parts.group(2));
        if ((type == Holder.Type.OVERALL) != named.name().equalsIgnoreCase(Holder.EVERYONE.name())) {
            throw ErrorCode.BAD_VALUE.because("o: goes with PBS_ALL, and only with it");
        }
        return type == Holder.Type.OVERALL
                ? Holder.EVERYONE
                : named.name().equalsIgnoreCase(Holder.GENERIC) ? named.generic() : named;
    }
}
