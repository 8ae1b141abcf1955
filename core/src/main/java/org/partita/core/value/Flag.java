package org.partita.core.value;

import java.util.Locale;
import org.partita.core.error.ErrorCode;

/** A boolean. */
public record Flag(boolean on) implements Value {
    public static Flag parse(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "y", "1" -> new Flag(true);
            case "false", "f", "n", "0" -> new Flag(false);
            default -> throw ErrorCode.BAD_VALUE.because("expected True or False");
        };
    }

    @Override
    public String text() {
        return on ? "True" : "False";
    }
}
