package org.partita.core.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.attribute.Shape;
import org.partita.core.error.ErrorCode;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** Applies edits to an object's settings, as far as the attribute table and the caller's authority allow. */
public final class Editor {
    private final Catalog catalog;
    private final BiPredicate<Configured, Attribute<?>> maySet;
    private final List<String> warnings = new ArrayList<>();

    public Editor(Catalog catalog, Role role) {
        this(catalog, (object, attribute) -> role.covers(attribute.setBy()));
    }

    public Editor(Catalog catalog, BiPredicate<Configured, Attribute<?>> maySet) {
        this.catalog = catalog;
        this.maySet = maySet;
    }

    public Configured apply(Configured object, List<Edit> edits) {
        Configured edited = object;
        for (Edit edit : edits) {
            Optional<String> idle = withoutEffect(object, edit);
            idle.ifPresent(warnings::add);
            edited = idle.isPresent() ? edited : edited.with(apply(edited, asAssignment(edited, edit)));
        }
        return edited;
    }

    /** Two attributes are text, and yet take += as in PBS. */
    private static Edit asAssignment(Configured object, Edit edit) {
        if (edit.value() == null || edit.op() == Edit.Op.SET || edit.op() == Edit.Op.UNSET) {
            return edit;
        }
        boolean adds = edit.op() == Edit.Op.ADD;
        if (names(object, edit, Node.STATE)) {
            boolean ofOffline = Node.STATE.parse(edit.value()).equals(Node.OFFLINE);
            return adds || ofOffline ? Edit.set(edit.attribute(), adds ? edit.value() : Node.FREE) : edit;
        }
        if (adds && names(object, edit, Server.DEFAULT_QSUB_ARGUMENTS)) {
            String present =
                    object.settings().find(Server.DEFAULT_QSUB_ARGUMENTS).orElse("");
            return Edit.set(edit.attribute(), (present + " " + edit.value()).strip());
        }
        return edit;
    }

    private static boolean names(Configured object, Edit edit, Attribute<?> attribute) {
        return object.kind().table().find(edit.attribute()).equals(Optional.of(attribute));
    }

    private Optional<String> withoutEffect(Configured object, Edit edit) {
        object.kind().table().objection(edit).ifPresent(why -> {
            throw ErrorCode.BAD_VALUE.because(edit.name() + " is refused: " + why);
        });
        if (object.kind().table().hasNoEffect(edit.name())
                || (names(object, edit, Node.NTYPE) && "PBS".equalsIgnoreCase(edit.value()))) {
            return Optional.of(edit.name() + " has no effect in Partita");
        }
        if (object.kind()
                .table()
                .find(edit.name())
                .filter(attribute -> attribute.shape().isByResource())
                .isEmpty()) {
            return Optional.empty();
        }
        String warning = edit.attribute() + " has no effect in Partita";
        if (edit.attribute().equalsIgnoreCase(Shared.RESOURCES_DEFAULT.name() + "." + BuiltIn.NODES)) {
            return Optional.of(warning + "; give a default select instead");
        }
        return edit.resource()
                .filter(name -> BuiltIn.isOnlyInPbs(name) && catalog.find(name).isEmpty())
                .map(name -> warning + " unless you first create that resource");
    }

    public List<String> warnings() {
        return warnings;
    }

    private Settings apply(Configured object, Edit edit) {
        Attribute<?> attribute = object.kind().table().require(edit.name());
        if (!maySet.test(object, attribute)) {
            throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
        }
        Settings settings = object.settings();
        if (edit.resource().isPresent()) {
            return settings.with(attribute, applyToResource(object, attribute, edit));
        }
        if (edit.op() == Edit.Op.UNSET) {
            return settings.without(attribute);
        }
        if (attribute.shape().isByResource()) {
            throw ErrorCode.BAD_VALUE.because(
                    attribute.name() + " needs a resource, as in " + attribute.name() + ".ncpus");
        }
        Function<String, Value> parser = attribute.shape() == Shape.LIMITS
                ? Count::parse
                : attribute.type().parser();
        return Operation.of(edit)
                .apply(attribute.shape(), settings.value(attribute), parser)
                .map(value -> settings.with(attribute, value))
                .orElseGet(() -> settings.without(attribute));
    }

    private Resources applyToResource(Configured object, Attribute<?> attribute, Edit edit) {
        if (!attribute.shape().isByResource()) {
            throw ErrorCode.UNKNOWN_ATTRIBUTE.because(attribute.name() + " takes no resource name");
        }
        ResourceDef def = catalog.require(edit.resource().orElseThrow(), edit.attribute());
        Resources set = object.settings().resources(attribute);
        if (edit.op() == Edit.Op.UNSET) {
            return set.without(def.name());
        }
        if (attribute.shape() == Shape.RESOURCE_LIMITS && !def.type().isNumeric()) {
            throw ErrorCode.BAD_VALUE.because(edit.attribute() + ": only a numeric resource can be limited");
        }
        Resources inForce = object instanceof Node node ? node.available() : set;
        return Operation.of(edit)
                .apply(attribute.shape(), inForce.get(def.name()), def::parse)
                .map(value -> set.with(def.name(), value))
                .orElseGet(() -> set.without(def.name()));
    }
}
