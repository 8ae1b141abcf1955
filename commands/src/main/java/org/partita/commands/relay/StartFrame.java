package org.partita.commands.relay;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.value.ByteText;

/**
 * The relay's first frame: fields that each end in a NUL, then the state from a checkpoint, if there was one.
 */
public record StartFrame(
        String id,
        String name,
        String directory,
        ZoneId zone,
        List<String> arguments,
        Map<String, String> environment,
        Optional<byte[]> checkpoint) {

    private static final Set<String> REGIONS = ZoneId.getAvailableZoneIds();
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,9}");
    private static final Pattern BEFORE_REGION = Pattern.compile("^:?(.*/zoneinfo/)?");

    static StartFrame read(byte[] payload) {
        FieldReader fields = new FieldReader(payload);
        FormatVersion.RELAY.requireSupported(fields.text(), "this command is newer than the host's agent: it");
        return new StartFrame(
                fields.text(),
                fields.text(),
                fields.text(),
                zone(fields.text(), fields.number(ZoneOffset.MIN.getTotalSeconds(), ZoneOffset.MAX.getTotalSeconds())),
                fields.list(),
                variables(fields.list()),
                Optional.of(fields.rest()).filter(state -> state.length > 0));
    }

    /** Java cannot parse a POSIX rule such as CET-1CEST, so for such a rule the current offset is used. */
    static ZoneId zone(String tz, int offsetSeconds) {
        String region = BEFORE_REGION.matcher(tz).replaceFirst("");
        return REGIONS.contains(region) ? ZoneId.of(region) : ZoneOffset.ofTotalSeconds(offsetSeconds);
    }

    private static Map<String, String> variables(List<String> entries) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return Collections.unmodifiableMap(variables);
    }

    private static final class FieldReader {
        private final byte[] bytes;
        private int position;

        FieldReader(byte[] bytes) {
            this.bytes = bytes;
        }

        String text() {
            int start = position;
            while (position < bytes.length && bytes[position] != 0) {
                position++;
            }
            if (position++ == bytes.length) {
                throw new FatalException("the agent got a first frame that is cut short");
            }
            return ByteText.decode(bytes, start, position - 1 - start);
        }

        int number(int min, int max) {
            return Optional.of(text())
                    .filter(digits -> NUMBER.matcher(digits).matches())
                    .map(Integer::valueOf)
                    .filter(number -> number >= min && number <= max)
                    .orElseThrow(() -> new FatalException("the agent got a first frame with a bad number"));
        }

        List<String> list() {
            return Stream.generate(this::text).limit(number(0, bytes.length)).toList();
        }

        byte[] rest() {
            return Arrays.copyOfRange(bytes, position, bytes.length);
        }
    }
}
