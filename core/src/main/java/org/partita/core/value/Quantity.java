package org.partita.core.value;

/** A value that can be compared, summed and used up. */
public sealed interface Quantity extends Value permits Count, Real, Size, Span {
    /** The value in its smallest unit. Amounts of one resource can be compared and added exactly. */
    long amount();

    /** Another amount of the same resource. */
    Quantity withAmount(long amount);

    /** Throws ArithmeticException on overflow, as do the other operations. */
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
