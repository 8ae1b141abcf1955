package org.partita.core.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;

/** A length of time in whole seconds. */
public record DurationValue(long seconds) implements Quantity {
    /** This is over a thousand years, yet added to the current time it still gives a four-digit year. */
    private static final long MAX_HOURS = 10_000_000;

    private static final Pattern FORM = Pattern.compile("(?:(?:(\\d{1,15}):)?(\\d{1,15}):)?(\\d{1,15})(\\.\\d*)?");

    /** Reads [[HH:]MM:]SS[.fraction]. Fields may overflow, as in 90:00, and a fraction is rounded. */
    public static DurationValue parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected [[hours:]minutes:]seconds");
        }
        String fraction = parts.group(4);
        boolean roundsUp = fraction != null && fraction.compareTo(".5") >= 0;
        return new DurationValue(
                field(parts.group(1)) * 3600 + field(parts.group(2)) * 60 + field(parts.group(3)) + (roundsUp ? 1 : 0));
    }

    @Override
    public DurationValue requireInBounds() {
        if (seconds > MAX_HOURS * 3600) {
            throw ErrorCode.BAD_VALUE.because("a duration may be at most " + MAX_HOURS + " hours");
        }
        return this;
    }

    private static long field(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }

    @Override
    public long amount() {
        return seconds;
    }

    @Override
    public DurationValue withAmount(long amount) {
        return new DurationValue(amount);
    }

    @Override
    public String text() {
        return padded(seconds / 3600) + ":" + padded(seconds / 60 % 60) + ":" + padded(seconds % 60);
    }

    private static String padded(long field) {
        return field < 10 ? "0" + field : Long.toString(field);
    }
}
