package org.partita.commands.qmgr;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.partita.commands.layout.Field;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;

/** The attributes that list or print was asked for, each a name or name.resource. None stand for all. */
record Selection(List<String> names) implements Predicate<Field> {
    /** Refuses a name that the kind does not have. */
    static Selection of(Kind kind, List<String> names, Consumer<String> warnings) {
        for (String written : names) {
            String name = Edit.unset(written).name();
            if (kind.table().hasNoEffect(name)) {
                warnings.accept(name + " has no effect in Partita");
            } else {
                kind.table().require(name);
            }
        }
        return new Selection(names);
    }

    @Override
    public boolean test(Field field) {
        return names.isEmpty()
                || names.stream()
                        .anyMatch(name -> name.equalsIgnoreCase(field.name()) || name.equalsIgnoreCase(field.group()));
    }

    boolean includes(Attribute<?> attribute) {
        return names.isEmpty() || names.stream().anyMatch(attribute.name()::equalsIgnoreCase);
    }
}
