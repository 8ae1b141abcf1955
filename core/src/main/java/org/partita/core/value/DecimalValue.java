package org.partita.core.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** A PBS float, stored in fixed point as millionths so that allocating and releasing it leaves no rounding error. */
public record DecimalValue(long amount) implements Quantity {
    private static final int DECIMALS = 6;
    private static final Pattern FORM =
            Pattern.compile("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?");

    public static DecimalValue parse(String text) {
        if (!FORM.matcher(text.strip()).matches()) {
            throw ErrorCode.BAD_VALUE.because("expected a number");
        }
        try {
            return of(new BigDecimal(text.strip()));
        } catch (ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.because("the number is too large");
        }
    }

    public static DecimalValue of(BigDecimal number) {
        return new DecimalValue(number.movePointRight(DECIMALS)
                .setScale(0, RoundingMode.HALF_UP)
                .longValueExact());
    }

    public BigDecimal number() {
        return BigDecimal.valueOf(amount, DECIMALS);
    }

    @Override
    public DecimalValue withAmount(long amount) {
        return new DecimalValue(amount);
    }

    @Override
    public String text() {
        return number().stripTrailingZeros().toPlainString();
    }
}
