package org.partita.core.cluster;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.limit.LimitList;
import org.partita.core.value.Quantity;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/**
 * Applies =, += or -= to an attribute's value. The result is parsed again as a whole, so that it obeys the attribute's
 * rules.
 */
record EditOperation(AttributeEdit.Op op, String attribute, String operand) {
    static EditOperation of(AttributeEdit edit) {
        if (edit.value() == null) {
            throw ErrorCode.BAD_VALUE.because(edit.attribute() + " needs a value");
        }
        return new EditOperation(edit.op(), edit.attribute(), edit.value());
    }

    /**
     * Returns the new value, or empty if nothing is left of it.
     *
     * @param parser parses the whole value or, for limits, one amount
     */
    Optional<Value> apply(AttributeShape shape, @Nullable Value before, Function<String, Value> parser) {
        String present = before == null ? "" : before.text();
        try {
            Value result = switch (shape) {
                case LIMITS, RESOURCE_LIMITS -> applyToLimits(present, parser).value();
                case LIST ->
                    parser.apply(applyToList(TextList.parse(present), parser).text());
                default ->
                    op == AttributeEdit.Op.SET
                            ? parser.apply(operand)
                            : parser.apply(addOrSubtract(before, parser).text());
            };
            return Optional.of(result).filter(value -> !value.text().isEmpty());
        } catch (Refusal refusal) {
            throw refusal.because(attribute + ": " + refusal.hint());
        } catch (ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.because(attribute + " would be too large");
        }
    }

    private LimitList applyToLimits(String present, Function<String, Value> amount) {
        LimitList kept = LimitList.parse(op == AttributeEdit.Op.SET ? "" : present, amount);
        return op == AttributeEdit.Op.SUBTRACT ? kept.minus(operand) : kept.plus(LimitList.parse(operand, amount));
    }

    /**
     * Items are not parsed alone, because one may be valid only together with the others, as a line of resource_group
     * is.
     */
    private TextList applyToList(TextList present, Function<String, Value> parser) {
        TextList given = TextList.parse(operand);
        if (op != AttributeEdit.Op.SUBTRACT) {
            return op == AttributeEdit.Op.SET ? given : present.plus(given);
        }
        TextList spaced = TextList.parse(operand.replaceAll("\\h+", " "));
        TextList spelledOtherwise = spaced.minus(present);
        return present.minus(spaced).minus(given).minus((TextList) parser.apply(spelledOtherwise.text()));
    }

    private Value addOrSubtract(@Nullable Value before, Function<String, Value> parser) {
        Value given = parser.apply(operand);
        if (given instanceof TextList) {
            return applyToList(TextList.parse(before == null ? "" : before.text()), parser);
        }
        if (!(given instanceof Quantity amount)) {
            throw ErrorCode.BAD_VALUE.because("it is neither a number nor a list, so it takes only =");
        }
        Quantity base = before instanceof Quantity present ? present : amount.withAmount(0);
        return op == AttributeEdit.Op.ADD ? base.plus(amount) : base.minus(amount);
    }
}
