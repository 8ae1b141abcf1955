package org.partita.commands.qmgr;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.partita.commands.layout.ListingField;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;

/** The attributes that list or print was asked for, each as name or name.resource. An empty list selects all. */
record AttributeSelection(List<String> names) implements Predicate<ListingField> {
    /** Refuses any attribute that this kind of object does not have. */
    static AttributeSelection of(ObjectKind kind, List<String> names, Consumer<String> warnings) {
        for (String written : names) {
            String name = AttributeEdit.unset(written).name();
            if (kind.table().hasNoEffect(name)) {
                warnings.accept(name + " has no effect in Partita");
            } else {
                kind.table().require(name);
            }
        }
        return new AttributeSelection(names);
    }

    @Override
    public boolean test(ListingField field) {
        return names.isEmpty()
                || names.stream()
                        .anyMatch(name -> name.equalsIgnoreCase(field.name()) || name.equalsIgnoreCase(field.group()));
    }

    boolean includes(Attribute<?> attribute) {
        return names.isEmpty() || names.stream().anyMatch(attribute.name()::equalsIgnoreCase);
    }
}
