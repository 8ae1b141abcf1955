package org.partita.core.job;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.value.Text;

/**
 * One item of stagein or stageout: path@host:path.
 *
 * @param local the path on the job's first node; a relative path starts from the job's directory
 */
public record FileTransfer(String local, FileLocation storage) {
    private static final Pattern FORM = Pattern.compile("(.+?)@(\\w[\\w.-]*+:.*)");

    static final AttributeType<List<FileTransfer>> LIST = AttributeType.parsedList(
            "path@host:path[,...]",
            FileTransfer::parseAll,
            transfers -> transfers.stream().map(FileTransfer::text).toList());

    private static List<FileTransfer> parseAll(List<String> items) {
        InputLimit.STAGING_ITEMS.check(items.size());
        if (items.isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected path@host:path");
        }
        return items.stream().map(FileTransfer::parse).toList();
    }

    private static FileTransfer parse(String item) {
        InputLimit.PATH_LENGTH.check(item.length());
        Matcher parts = FORM.matcher(item);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected path@host:path, not " + Text.excerpt(item, 80));
        }
        FileLocation storage = FileLocation.parse(parts.group(2));
        return new FileTransfer(
                parts.group(1), storage.path().isEmpty() ? new FileLocation(storage.host(), ".") : storage);
    }

    public String text() {
        return local + "@" + storage.text();
    }
}
