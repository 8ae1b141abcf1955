package org.partita.commands.qmgr;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.AttributeFormatter;
import org.partita.commands.layout.ListingField;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;

/** Prints the directives that would recreate objects, for qmgr's print. */
record ConfigDumpPrinter(OutputPrinter out) {
    /** The objects must contain only the attributes that were explicitly set. */
    void print(ObjectKind kind, List<ApiObject> objects, Predicate<ListingField> wanted) {
        if (kind != ObjectKind.SERVER && !objects.isEmpty()) {
            heading(kind, objects.size()).ifPresent(this::printComment);
        }
        AttributeFormatter formatter = new AttributeFormatter(kind.table());
        kind.table().all().stream()
                .filter(attribute -> attribute.shape() == AttributeShape.LIST)
                .forEach(attribute -> formatter.withConversion(attribute, UnaryOperator.identity()));
        for (ApiObject object : objects) {
            String subject = printCreate(kind, object.name());
            formatter.toFields(object).stream().filter(wanted).forEach(field -> printSet(subject, field));
        }
    }

    private static Optional<String> heading(ObjectKind kind, int count) {
        return switch (kind) {
            case QUEUE -> Optional.of("Create queues and set their attributes.");
            case SCHED -> Optional.empty();
            default ->
                Optional.of("Create " + kind.plural().replace('_', ' ') + " and set their properties.")
                        .filter(text -> kind != ObjectKind.RESOURCE || count > 1);
        };
    }

    /** Prints the create directive, unless every cluster has the object, and returns the words that name it. */
    private String printCreate(ObjectKind kind, String name) {
        if (kind == ObjectKind.SERVER) {
            printComment("Set server attributes.");
            return kind.keyword();
        }
        String subject = kind.keyword() + " " + name;
        if (kind == ObjectKind.SCHED && name.equals(Sched.DEFAULT)) {
            printComment("Set the default scheduler's attributes.");
        } else {
            printComment("Create and define " + (kind == ObjectKind.SCHED ? "scheduler " + name : subject));
            out.print("create " + subject + "\n");
        }
        return subject;
    }

    private void printSet(String subject, ListingField field) {
        String operator = " = ";
        for (String item : field.value().isArray() ? ApiObject.items(field.value()) : List.of(field.text())) {
            out.print("set " + subject + " " + field.name() + operator + DirectiveTokens.quote(item) + "\n");
            operator = " += ";
        }
    }

    private void printComment(String text) {
        out.print("#\n# " + text + "\n#\n");
    }
}
