package org.partita.core.value;

import java.util.Locale;
import org.partita.core.error.ErrorCode;

/** A boolean, which PBS prints as True or False. */
public record BooleanValue(boolean on) implements Value {
    public static BooleanValue parse(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "y", "1" -> new BooleanValue(true);
            case "false", "f", "n", "0" -> new BooleanValue(false);
            default -> throw ErrorCode.BAD_VALUE.because("expected True or False");
        };
    }

    @Override
    public String text() {
        return on ? "True" : "False";
    }
}
