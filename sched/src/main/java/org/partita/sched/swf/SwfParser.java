package org.partita.sched.swf;

import java.io.IOException;
import java.io.Reader;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.policy.BadLineException;
import org.partita.core.syntax.TextLines;

/**
 * Parses a trace in the Standard Workload Format. It throws a {@link BadLineException} at the first line that is neither a job
 * nor a comment.
 */
public final class SwfParser {
    /** The fields that a replay uses, numbered from 1 as the format has them. */
    private enum Field {
        NUMBER(1, "job number"),
        SUBMITTED(2, "submit time"),
        RUN_TIME(4, "run time"),
        ALLOCATED(5, "allocated processors"),
        REQUESTED(8, "requested processors"),
        WALLTIME(9, "requested time"),
        USER(12, "user"),
        GROUP(13, "group");

        private final int position;
        private final String title;

        Field(int position, String title) {
            this.position = position;
            this.title = title;
        }
    }

    /** Published traces add fields of their own after these. */
    private static final int MIN_FIELDS = 18;

    private static final int MAX_QUOTE_LENGTH = 30;
    private static final String BLANKS = " \t\f\u00A0";
    private static final Pattern WHOLE_NUMBER = Pattern.compile("([+-]?\\d{1,10})(?:\\.0*)?");
    private static final Pattern HEADER =
            Pattern.compile("(?i);\\h*(?<name>UnixStartTime|TimeZoneString)\\h*:\\h*(?<value>\\H+)");

    private final List<WorkloadTrace.Entry> entries = new ArrayList<>();
    private long origin;
    private ZoneId zone = ZoneOffset.UTC;
    private int lineNumber = 1;

    private SwfParser() {}

    public static WorkloadTrace parse(Reader text) throws IOException {
        SwfParser parser = new SwfParser();
        try {
            TextLines.read(text, InputLimit.TRACE_LINE_LENGTH, line -> {
                parser.parseLine(TextLines.withoutByteOrderMarks(line));
                parser.lineNumber++;
                return true;
            });
        } catch (Refusal overLimit) {
            throw new BadLineException(parser.lineNumber, overLimit.line());
        }
        return new WorkloadTrace(parser.origin, parser.zone, parser.entries);
    }

    private void parseLine(String line) {
        if (line.indexOf(0) >= 0) {
            throw new BadLineException(
                    lineNumber,
                    "this is not plain text; save the trace as ASCII or UTF-8, or name it .gz if it is compressed");
        }
        int comment = line.indexOf(';');
        StringTokenizer words = new StringTokenizer(comment < 0 ? line : line.substring(0, comment), BLANKS);
        List<String> fields = new ArrayList<>(MIN_FIELDS);
        while (words.hasMoreTokens()) {
            fields.add(words.nextToken());
        }
        if (!fields.isEmpty()) {
            entries.add(parseEntry(fields));
            InputLimit.TRACE_JOBS.check(entries.size());
        } else if (comment >= 0) {
            readHeader(HEADER.matcher(line.substring(comment)));
        }
    }

    private WorkloadTrace.Entry parseEntry(List<String> fields) {
        if (fields.size() < MIN_FIELDS) {
            throw new BadLineException(
                    lineNumber,
                    "expected " + MIN_FIELDS + " numbers with blanks between them, but found " + fields.size()
                            + "; a comment begins with ';'");
        }
        ToLongFunction<Field> value = field -> parseWholeNumber(
                fields.get(field.position - 1), () -> "field " + field.position + ", the " + field.title);
        long runTime = value.applyAsLong(Field.RUN_TIME);
        long walltime = positiveOr(value.applyAsLong(Field.WALLTIME), runTime);
        return new WorkloadTrace.Entry(
                value.applyAsLong(Field.NUMBER),
                value.applyAsLong(Field.SUBMITTED),
                Math.min(runTime, walltime),
                walltime,
                positiveOr(value.applyAsLong(Field.REQUESTED), value.applyAsLong(Field.ALLOCATED)),
                value.applyAsLong(Field.USER),
                value.applyAsLong(Field.GROUP));
    }

    private void readHeader(Matcher header) {
        if (!header.lookingAt()) {
            return;
        }
        String value = header.group("value");
        if (header.group("name").equalsIgnoreCase("UnixStartTime")) {
            origin = Math.max(0, parseWholeNumber(value, () -> "UnixStartTime"));
            return;
        }
        zone = ZoneId.getAvailableZoneIds().stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> new BadLineException(
                        lineNumber,
                        "expected a time zone such as Europe/Paris for TimeZoneString, not " + quote(value)));
    }

    private long parseWholeNumber(String word, Supplier<String> what) {
        Matcher number = WHOLE_NUMBER.matcher(word);
        if (!number.matches()) {
            throw new BadLineException(
                    lineNumber,
                    "expected a whole number of up to 10 digits for " + what.get() + ", not " + quote(word));
        }
        return Long.parseLong(number.group(1));
    }

    private static long positiveOr(long number, long otherwise) {
        return number > 0 ? number : otherwise;
    }

    private static String quote(String word) {
        return "'" + (word.length() > MAX_QUOTE_LENGTH ? word.substring(0, MAX_QUOTE_LENGTH) + "..." : word) + "'";
    }
}
