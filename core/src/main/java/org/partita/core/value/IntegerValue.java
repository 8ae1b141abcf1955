package org.partita.core.value;

import org.partita.core.error.ErrorCode;

/** A whole number. */
public record IntegerValue(long amount) implements Quantity {
    public static IntegerValue parse(String text) {
        try {
            return new IntegerValue(Long.parseLong(text.strip()));
        } catch (NumberFormatException e) {
            throw ErrorCode.BAD_VALUE.because("expected a whole number");
        }
    }

    @Override
    public IntegerValue withAmount(long amount) {
        return new IntegerValue(amount);
    }

    @Override
    public String text() {
        return Long.toString(amount);
    }
}
