package org.partita.core.value;

/** A value that can be compared, summed and used up. */
public sealed interface Quantity extends Value permits Count, Real, Size, Span {
    /** The value in its smallest unit. Amounts of one resource can be compared and added exactly. */
    long amount();

    /** Another amount of the same resource. */
    Quantity withAmount(long amount);

    /**
     * With a multiple of another, stopping short of overflow. Each amount may be as large as its type allows, so this is how to add up those
     * of several nodes or jobs, where nobody could be refused.
     */
    default Quantity plusCapped(Quantity other, long factor) {
        try {
            return plus(other.times(factor));
        } catch (ArithmeticException e) {
            return withAmount(Size.MOST_BYTES * Long.signum(other.amount()) * Long.signum(factor));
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
