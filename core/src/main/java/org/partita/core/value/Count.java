package org.partita.core.value;

import org.partita.core.error.ErrorCode;

/** A whole number. */
public record Count(long amount) implements Quantity {
    public static Count parse(String text) {
        try {
            return new Count(Long.parseLong(text.strip()));
        } catch (NumberFormatException e) {
            throw ErrorCode.BAD_VALUE.because("expected a whole number");
        }
    }

    @Override
    public Count withAmount(long amount) {
        return new Count(amount);
    }

    @Override
    public String text() {
        return Long.toString(amount);
    }
}
