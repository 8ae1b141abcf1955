package org.partita.core.job;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.value.Text;

/**
 * One item of stagein or stageout: path@host:path.
 *
 * @param local on the job's first node; a relative one starts from the job's directory
 */
public record Transfer(String local, Location storage) {
    private static final Pattern FORM = Pattern.compile("(.+?)@(\\w[\\w.-]*+:.*)");

    static final AttributeType<List<Transfer>> LIST = AttributeType.items(
            "path@host:path[,...]",
            Transfer::parseAll,
            transfers -> transfers.stream().map(Transfer::text).toList());

    private static List<Transfer> parseAll(List<String> items) {
        Limit.TRANSFERS.check(items.size());
        if (items.isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected path@host:path");
        }
        return items.stream().map(Transfer::parse).toList();
    }

    private static Transfer parse(String item) {
        Limit.PATH_LENGTH.check(item.length());
        Matcher parts = FORM.matcher(item);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected path@host:path, not " + Text.excerpt(item, 80));
        }
        Location storage = Location.parse(parts.group(2));
        return new Transfer(parts.group(1), storage.path().isEmpty() ? new Location(storage.host(), ".") : storage);
    }

    public String text() {
        return local + "@" + storage.text();
    }
}
