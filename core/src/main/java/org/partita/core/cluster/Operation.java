package org.partita.core.cluster;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Shape;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.limit.LimitList;
import org.partita.core.value.Quantity;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** What =, += or -= makes of a value. Each result is parsed as a whole, which holds it to the attribute's rules. */
record Operation(Edit.Op op, String attribute, String operand) {
    static Operation of(Edit edit) {
        if (edit.value() == null) {
            throw ErrorCode.BAD_VALUE.because(edit.attribute() + " needs a value");
        }
        return new Operation(edit.op(), edit.attribute(), edit.value());
    }

    /**
     * Gives nothing when nothing is left.
     *
     * @param parser reads the whole value or, for limits, one amount
     */
    Optional<Value> apply(Shape shape, @Nullable Value before, Function<String, Value> parser) {
        String present = before == null ? "" : before.text();
        try {
            Value result = switch (shape) {
                case LIMITS, RESOURCE_LIMITS -> onLimits(present, parser).value();
                case LIST ->
                    parser.apply(onItems(TextList.parse(present), parser).text());
                default ->
                    op == Edit.Op.SET
                            ? parser.apply(operand)
                            : parser.apply(adjusted(before, parser).text());
            };
            return Optional.of(result).filter(value -> !value.text().isEmpty());
        } catch (Refusal refusal) {
            throw refusal.because(attribute + ": " + refusal.hint());
        } catch (ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.because(attribute + " would be too large");
        }
    }

    private LimitList onLimits(String present, Function<String, Value> amount) {
        LimitList kept = LimitList.parse(op == Edit.Op.SET ? "" : present, amount);
        return op == Edit.Op.SUBTRACT ? kept.minus(operand) : kept.plus(LimitList.parse(operand, amount));
    }

    /** An item may make sense only beside the others, as a line of resource_group does, so it is not parsed alone. */
    private TextList onItems(TextList present, Function<String, Value> parser) {
        TextList given = TextList.parse(operand);
        if (op != Edit.Op.SUBTRACT) {
            return op == Edit.Op.SET ? given : present.plus(given);
        }
        TextList spaced = TextList.parse(operand.replaceAll("\\h+", " "));
        TextList spelledOtherwise = spaced.minus(present);
        return present.minus(spaced).minus(given).minus((TextList) parser.apply(spelledOtherwise.text()));
    }

    private Value adjusted(@Nullable Value before, Function<String, Value> parser) {
        Value given = parser.apply(operand);
        if (given instanceof TextList) {
            return onItems(TextList.parse(before == null ? "" : before.text()), parser);
        }
        if (!(given instanceof Quantity amount)) {
            throw ErrorCode.BAD_VALUE.because("it is neither a number nor a list, so it takes only =");
        }
        Quantity base = before instanceof Quantity present ? present : amount.withAmount(0);
        return op == Edit.Op.ADD ? base.plus(amount) : base.minus(amount);
    }
}
