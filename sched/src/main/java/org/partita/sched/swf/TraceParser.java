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
import org.partita.core.error.Limit;
import org.partita.core.policy.BadLine;

/** Reads a trace. It throws a {@link BadLine} at the first line that is neither a job nor a comment. */
public final class TraceParser {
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
    private static final int FIELDS = 18;

    private static final int LONGEST_QUOTE = 30;
    private static final String BLANKS = " \t\f\u00A0\uFEFF";
    private static final Pattern WHOLE = Pattern.compile("([+-]?\\d{1,10})(?:\\.0*)?");
    private static final Pattern HEADER =
            Pattern.compile("(?i);\\h*(?<name>UnixStartTime|TimeZoneString)\\h*:\\h*(?<value>\\H+)");

    private final List<Trace.Entry> entries = new ArrayList<>();
    private long origin;
    private ZoneId zone = ZoneOffset.UTC;
    private int lineNumber = 1;

    private TraceParser() {}

    public static Trace parse(Reader text) throws IOException {
        TraceParser parser = new TraceParser();
        parser.readLines(text);
        return new Trace(parser.origin, parser.zone, parser.entries);
    }

    /** BufferedReader would take a line of any length into memory. */
    private void readLines(Reader text) throws IOException {
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[1 << 16];
        char previous = 0;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; previous = buffer[i++]) {
                if (buffer[i] != '\n' && buffer[i] != '\r') {
                    check(Limit.TRACE_LINE_LENGTH, line.append(buffer[i]).length());
                } else if (buffer[i] == '\r' || previous != '\r') {
                    read(line.toString());
                    line.setLength(0);
                    lineNumber++;
                }
            }
        }
        read(line.toString());
    }

    private void read(String line) {
        if (line.indexOf(0) >= 0) {
            throw new BadLine(
                    lineNumber,
                    "this is not plain text; save the trace as ASCII or UTF-8, or name it .gz if it is compressed");
        }
        int comment = line.indexOf(';');
        StringTokenizer words = new StringTokenizer(comment < 0 ? line : line.substring(0, comment), BLANKS);
        List<String> fields = new ArrayList<>(FIELDS);
        while (words.hasMoreTokens()) {
            fields.add(words.nextToken());
        }
        if (!fields.isEmpty()) {
            entries.add(entry(fields));
            check(Limit.TRACE_JOBS, entries.size());
        } else if (comment >= 0) {
            readHeader(HEADER.matcher(line.substring(comment)));
        }
    }

    private Trace.Entry entry(List<String> fields) {
        if (fields.size() < FIELDS) {
            throw new BadLine(
                    lineNumber,
                    "expected " + FIELDS + " numbers with blanks between them, but found " + fields.size()
                            + "; a comment begins with ';'");
        }
        ToLongFunction<Field> value = field ->
                whole(fields.get(field.position - 1), () -> "field " + field.position + ", the " + field.title);
        long runTime = value.applyAsLong(Field.RUN_TIME);
        long walltime = positiveOr(value.applyAsLong(Field.WALLTIME), runTime);
        return new Trace.Entry(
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
            origin = Math.max(0, whole(value, () -> "UnixStartTime"));
            return;
        }
        zone = ZoneId.getAvailableZoneIds().stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> new BadLine(
                        lineNumber,
                        "expected a time zone such as Europe/Paris for TimeZoneString, not " + quote(value)));
    }

    private long whole(String word, Supplier<String> what) {
        Matcher number = WHOLE.matcher(word);
        if (!number.matches()) {
            throw new BadLine(
                    lineNumber,
                    "expected a whole number of up to 10 digits for " + what.get() + ", not " + quote(word));
        }
        return Long.parseLong(number.group(1));
    }

    private void check(Limit limit, int size) {
        if (size > limit.most()) {
            throw new BadLine(lineNumber, limit.refusal().line());
        }
    }

    private static long positiveOr(long number, long otherwise) {
        return number > 0 ? number : otherwise;
    }

    private static String quote(String word) {
        return "'" + (word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "..." : word) + "'";
    }
}
