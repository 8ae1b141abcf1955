package org.partita.core.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.attribute.Shape;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** Applies edits to an object's settings, as far as the attribute table and the caller's role allow. */
public final class Editor {
    private final Catalog catalog;
    private final Role role;
    private final List<String> warnings = new ArrayList<>();

    public Editor(Catalog catalog, Role role) {
        this.catalog = catalog;
        this.role = role;
    }

    public Configured apply(Configured object, List<Edit> edits) {
        Configured edited = object;
        for (Edit edit : edits) {
            if (object.kind().table().hasNoEffect(edit.name())) {
                warnings.add(edit.name() + " has no effect in Partita");
            } else {
                edited = edited.with(apply(edited, edit));
            }
        }
        return edited;
    }

    public List<String> warnings() {
        return warnings;
    }

    private Settings apply(Configured object, Edit edit) {
        Attribute<?> attribute = object.kind().table().require(edit.name());
        if (!role.covers(attribute.setBy())) {
            throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
        }
        Settings settings = object.settings();
        if (edit.resource().isPresent()) {
            return settings.with(attribute, applyToResource(object, attribute, edit));
        }
        if (edit.op() == Edit.Op.UNSET) {
            return settings.without(attribute);
        }
        Function<String, Value> parser = attribute.type().parser();
        Value combined = combine(settings.value(attribute), edit, parser);
        // Parsing again holds a sum to the attribute's range.
        return combined == null ? settings.without(attribute) : settings.with(attribute, parser.apply(combined.text()));
    }

    private Resources applyToResource(Configured object, Attribute<?> attribute, Edit edit) {
        if (attribute.shape() != Shape.RESOURCES) {
            throw ErrorCode.UNKNOWN_ATTRIBUTE.because(attribute.name() + " takes no resource name");
        }
        ResourceDef def = catalog.require(edit.resource().orElseThrow(), edit.attribute());
        Resources set = object.settings().resources(attribute);
        if (edit.op() == Edit.Op.UNSET) {
            return set.without(def.name());
        }
        Resources inForce = object instanceof Node node ? node.available() : set;
        Value combined = combine(inForce.get(def.name()), edit, def::parse);
        return combined == null ? set.without(def.name()) : set.with(def.name(), def.parse(combined.text()));
    }

    /** Returns null when nothing is left. */
    private static @Nullable Value combine(@Nullable Value before, Edit edit, Function<String, Value> parser) {
        if (edit.value() == null) {
            throw ErrorCode.BAD_VALUE.because(edit.attribute() + " needs a value");
        }
        Value operand;
        try {
            operand = parser.apply(edit.value());
        } catch (Refusal refusal) {
            throw refusal.because(edit.attribute() + ": " + refusal.hint());
        }
        Value result = edit.op() == Edit.Op.SET ? operand : adjust(before, edit, operand);
        return result.text().isEmpty() ? null : result;
    }

    private static Value adjust(@Nullable Value before, Edit edit, Value operand) {
        boolean adds = edit.op() == Edit.Op.ADD;
        if (operand instanceof TextList items) {
            TextList list = before instanceof TextList present ? present : new TextList(List.of());
            return adds ? list.plus(items) : list.minus(items);
        }
        if (!(operand instanceof Quantity amount)) {
            throw ErrorCode.BAD_VALUE.because(edit.attribute() + " is neither a number nor a list, so it takes only =");
        }
        Quantity base = before instanceof Quantity present ? present : amount.withAmount(0);
        try {
            return adds ? base.plus(amount) : base.minus(amount);
        } catch (ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.because(edit.attribute() + " would be too large");
        }
    }
}
