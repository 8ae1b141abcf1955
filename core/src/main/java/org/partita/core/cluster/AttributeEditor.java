package org.partita.core.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * Applies qmgr edits to an object's attributes, and checks each against the attribute table and the caller's
 * permissions.
 */
public final class AttributeEditor {
    private final ResourceCatalog catalog;
    private final BiPredicate<ConfigObject, Attribute<?>> maySet;
    private final List<String> warnings = new ArrayList<>();

    public AttributeEditor(ResourceCatalog catalog, Role role) {
        this(catalog, (object, attribute) -> role.isAtLeast(attribute.setBy()));
    }

    public AttributeEditor(ResourceCatalog catalog, BiPredicate<ConfigObject, Attribute<?>> maySet) {
        this.catalog = catalog;
        this.maySet = maySet;
    }

    public ConfigObject apply(ConfigObject object, List<AttributeEdit> edits) {
        ConfigObject edited = object;
        for (AttributeEdit edit : edits) {
            Optional<String> noEffect = noEffectWarning(object, edit);
            noEffect.ifPresent(warnings::add);
            edited = noEffect.isPresent() ? edited : edited.with(apply(edited, asAssignment(edited, edit)));
        }
        return edited;
    }

    /**
     * Rewrites += and -= as = for the two text attributes that take them in PBS: a node's state and
     * default_qsub_arguments.
     */
    private static AttributeEdit asAssignment(ConfigObject object, AttributeEdit edit) {
        if (edit.value() == null || edit.op() == AttributeEdit.Op.SET || edit.op() == AttributeEdit.Op.UNSET) {
            return edit;
        }
        boolean adds = edit.op() == AttributeEdit.Op.ADD;
        if (isEditOf(object, edit, Node.STATE)) {
            boolean ofOffline = Node.STATE.parse(edit.value()).equals(Node.OFFLINE);
            return adds || ofOffline ? AttributeEdit.set(edit.attribute(), adds ? edit.value() : Node.FREE) : edit;
        }
        if (adds && isEditOf(object, edit, Server.DEFAULT_QSUB_ARGUMENTS)) {
            String present =
                    object.settings().find(Server.DEFAULT_QSUB_ARGUMENTS).orElse("");
            return AttributeEdit.set(edit.attribute(), (present + " " + edit.value()).strip());
        }
        return edit;
    }

    private static boolean isEditOf(ConfigObject object, AttributeEdit edit, Attribute<?> attribute) {
        return object.kind().table().find(edit.attribute()).equals(Optional.of(attribute));
    }

    private Optional<String> noEffectWarning(ConfigObject object, AttributeEdit edit) {
        AttributeTable table = object.kind().table();
        table.refusalReason(edit).ifPresent(why -> {
            throw ErrorCode.BAD_VALUE.because(edit.name() + " is refused: " + why);
        });
        if (table.hasNoEffect(edit.name())
                || (isEditOf(object, edit, Node.NTYPE) && "PBS".equalsIgnoreCase(edit.value()))) {
            return Optional.of(edit.name() + " has no effect in Partita");
        }
        if (table.find(edit.name()).filter(each -> each.shape().isByResource()).isEmpty()) {
            return Optional.empty();
        }
        String warning = edit.attribute() + " has no effect in Partita";
        if (edit.attribute()
                .equalsIgnoreCase(CommonAttributes.RESOURCES_DEFAULT.name() + "." + BuiltInResources.NODES)) {
            return Optional.of(warning + "; give a default select instead");
        }
        return edit.resource()
                .filter(name ->
                        BuiltInResources.isOnlyInPbs(name) && catalog.find(name).isEmpty())
                .map(name -> warning + " unless you first create that resource");
    }

    public List<String> warnings() {
        return warnings;
    }

    private Settings apply(ConfigObject object, AttributeEdit edit) {
        Attribute<?> attribute = object.kind().table().require(edit.name());
        if (!maySet.test(object, attribute)) {
            throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
        }
        Settings settings = object.settings();
        if (edit.resource().isPresent()) {
            return settings.with(attribute, applyToResource(object, attribute, edit));
        }
        if (edit.op() == AttributeEdit.Op.UNSET) {
            return settings.without(attribute);
        }
        if (attribute.shape().isByResource()) {
            throw ErrorCode.BAD_VALUE.because(
                    attribute.name() + " needs a resource, as in " + attribute.name() + ".ncpus");
        }
        Function<String, Value> parser = attribute.shape() == AttributeShape.LIMITS
                ? IntegerValue::parse
                : attribute.type().parser();
        return EditOperation.of(edit)
                .apply(attribute.shape(), settings.value(attribute), parser)
                .map(value -> settings.with(attribute, value))
                .orElseGet(() -> settings.without(attribute));
    }

    private Resources applyToResource(ConfigObject object, Attribute<?> attribute, AttributeEdit edit) {
        if (!attribute.shape().isByResource()) {
            throw ErrorCode.UNKNOWN_ATTRIBUTE.because(attribute.name() + " takes no resource name");
        }
        ResourceDef def = catalog.require(edit.resource().orElseThrow(), edit.attribute());
        Resources set = object.settings().resources(attribute);
        if (edit.op() == AttributeEdit.Op.UNSET) {
            return set.without(def.name());
        }
        if (attribute.shape() == AttributeShape.RESOURCE_LIMITS && !def.type().isNumeric()) {
            throw ErrorCode.BAD_VALUE.because(edit.attribute() + ": only a numeric resource can be limited");
        }
        Resources inForce = object instanceof Node node ? node.available() : set;
        return EditOperation.of(edit)
                .apply(attribute.shape(), inForce.get(def.name()), def::parse)
                .map(value -> set.with(def.name(), value))
                .orElseGet(() -> set.without(def.name()));
    }
}
