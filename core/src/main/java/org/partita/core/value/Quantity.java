package org.partita.core.value;

/** A value that can be compared, summed and consumed. */
public sealed interface Quantity extends Value permits IntegerValue, DecimalValue, Size, DurationValue {
    /** The value in its smallest unit. Amounts of one resource can be compared and added exactly. */
    long amount();

    /** Returns a value of the same type with another amount. */
    Quantity withAmount(long amount);

    /**
     * Adds a multiple of another quantity, and saturates instead of overflowing. Each amount may be as large as its
     * type allows, so use this to sum over several nodes or jobs, where there is no request to refuse.
     */
    default Quantity plusSaturating(Quantity other, long factor) {
        try {
            return plus(other.times(factor));
        } catch (ArithmeticException e) {
            return withAmount(Size.MAX_BYTES * Long.signum(other.amount()) * Long.signum(factor));
        }
    }

    /** Throws ArithmeticException on overflow, as do the operations below. */
    default Quantity plus(Quantity other) {
        return withAmount(Math.addExact(amount(), other.amount()));
    }

    default Quantity minus(Quantity other) {
        return withAmount(Math.subtractExact(amount(), other.amount()));
    }

    default Quantity times(long factor) {
        return withAmount(Math.multiplyExact(amount(), factor));
    }
}
