package org.partita.core.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** A number of bytes, shown in the unit it was given in, or the largest smaller one that shows it exactly. */
public record Size(long bytes, Unit unit) implements Quantity {
    private static final int WORD_BYTES = 8;

    /** The largest size that can still be rounded up to whole kilobytes. */
    static final long MAX_BYTES = Long.MAX_VALUE - 1023;

    private static final Pattern FORM =
            Pattern.compile("(\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})([kmgtp]?)([bw]?)", Pattern.CASE_INSENSITIVE);

    /** Powers of 1024. */
    public enum Unit {
        B,
        KB,
        MB,
        GB,
        TB,
        PB;

        public long bytes() {
            return switch (this) {
                case B -> 1L;
                case KB -> 1L << 10;
                case MB -> 1L << 20;
                case GB -> 1L << 30;
                case TB -> 1L << 40;
                case PB -> 1L << 50;
            };
        }
    }

    public Size {
        Unit[] units = Unit.values();
        for (int i = units.length - 1; bytes % unit.bytes() != 0; i--) {
            unit = units[i].compareTo(unit) < 0 ? units[i] : unit;
        }
    }

    /** The size in whole kilobytes, rounded up, which is how PBS shows memory on nodes. */
    public static Size kilobytesOf(long bytes) {
        long unit = Unit.KB.bytes();
        return new Size(-Math.floorDiv(-bytes, unit) * unit, Unit.KB);
    }

    public static Size parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected a size such as 512mb or 4gb");
        }
        Unit unit = Unit.valueOf(parts.group(2).toUpperCase(Locale.ROOT) + "B");
        long scale = unit.bytes() * (parts.group(3).equalsIgnoreCase("w") ? WORD_BYTES : 1);
        BigDecimal bytes = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(scale));
        if (bytes.compareTo(BigDecimal.valueOf(MAX_BYTES)) > 0) {
            throw ErrorCode.BAD_VALUE.because("the size is too large");
        }
        return new Size(bytes.setScale(0, RoundingMode.CEILING).longValueExact(), unit);
    }

    @Override
    public long amount() {
        return bytes;
    }

    @Override
    public Size withAmount(long amount) {
        return new Size(amount, unit);
    }

    @Override
    public String text() {
        return bytes / unit.bytes() + unit.name().toLowerCase(Locale.ROOT);
    }
}
