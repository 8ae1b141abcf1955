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
import org.partita.core.error.Fatal;
import org.partita.core.home.Versioned;
import org.partita.core.value.ByteText;

/**
 * The relay's first frame: fields that each end in a NUL, then the state from a checkpoint, if there was one.
 */
public record Start(
        String id,
        String name,
        String directory,
        ZoneId zone,
        List<String> arguments,
        Map<String, String> environment,
        Optional<byte[]> resumed) {

    private static final Set<String> REGIONS = ZoneId.getAvailableZoneIds();
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,9}");
    private static final Pattern BEFORE_REGION = Pattern.compile("^:?(.*/zoneinfo/)?");

    static Start read(byte[] payload) {
        Fields fields = new Fields(payload);
        Versioned.RELAY.require(fields.text(), "this command is newer than the host's agent: it");
        return new Start(
                fields.text(),
                fields.text(),
                fields.text(),
                zone(fields.text(), fields.number(ZoneOffset.MIN.getTotalSeconds(), ZoneOffset.MAX.getTotalSeconds())),
                fields.list(),
                variables(fields.list()),
                Optional.of(fields.rest()).filter(state -> state.length > 0));
    }

    /** Java cannot read a POSIX rule such as CET-1CEST, so for one the offset that holds now must do. */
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

    private static final class Fields {
        private final byte[] bytes;
        private int position;

        Fields(byte[] bytes) {
            this.bytes = bytes;
        }

        String text() {
            int start = position;
            while (position < bytes.length && bytes[position] != 0) {
                position++;
            }
            if (position++ == bytes.length) {
                throw new Fatal("the agent got a first frame that is cut short");
            }
            return ByteText.decode(bytes, start, position - 1 - start);
        }

        int number(int least, int most) {
            return Optional.of(text())
                    .filter(digits -> NUMBER.matcher(digits).matches())
                    .map(Integer::valueOf)
                    .filter(number -> number >= least && number <= most)
                    .orElseThrow(() -> new Fatal("the agent got a first frame with a bad number"));
        }

        List<String> list() {
            return Stream.generate(this::text).limit(number(0, bytes.length)).toList();
        }

        byte[] rest() {
            return Arrays.copyOfRange(bytes, position, bytes.length);
        }
    }
}
