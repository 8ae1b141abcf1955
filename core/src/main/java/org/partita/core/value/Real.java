package org.partita.core.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** A PBS float, held in millionths so that taking and giving back leaves no remainder. */
public record Real(long amount) implements Quantity {
    private static final int DECIMALS = 6;
    private static final Pattern FORM =
            Pattern.compile("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?");

    public static Real parse(String text) {
        if (!FORM.matcher(text.strip()).matches()) {
            throw ErrorCode.BAD_VALUE.because("expected a number");
        }
        try {
            return of(new BigDecimal(text.strip()));
        } catch (ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.because("the number is too large");
        }
    }

    public static Real of(BigDecimal number) {
        return new Real(number.movePointRight(DECIMALS)
                .setScale(0, RoundingMode.HALF_UP)
                .longValueExact());
    }

    public BigDecimal number() {
        return BigDecimal.valueOf(amount, DECIMALS);
    }

    @Override
    public Real withAmount(long amount) {
        return new Real(amount);
    }

    @Override
    public String text() {
        return number().stripTrailingZeros().toPlainString();
    }
}
