package org.partita.commands.qmgr;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Field;
import org.partita.commands.layout.Fields;
import org.partita.commands.layout.Status;
import org.partita.core.attribute.Shape;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;

/** Writes the directives that set objects up again. */
record Dump(Printer out) {
    /** Takes objects that have only the attributes that were set. */
    void print(Kind kind, List<Status> objects, Predicate<Field> wanted) {
        if (kind != Kind.SERVER && !objects.isEmpty()) {
            heading(kind, objects.size()).ifPresent(this::comment);
        }
        Fields fields = new Fields(kind.table());
        kind.table().all().stream()
                .filter(attribute -> attribute.shape() == Shape.LIST)
                .forEach(attribute -> fields.with(attribute, UnaryOperator.identity()));
        for (Status object : objects) {
            String subject = introduce(kind, object.name());
            fields.of(object).stream().filter(wanted).forEach(field -> set(subject, field));
        }
    }

    private static Optional<String> heading(Kind kind, int count) {
        return switch (kind) {
            case QUEUE -> Optional.of("Create queues and set their attributes.");
            case SCHED -> Optional.empty();
            default ->
                Optional.of("Create " + kind.plural().replace('_', ' ') + " and set their properties.")
                        .filter(text -> kind != Kind.RESOURCE || count > 1);
        };
    }

    /** Creates the object unless every cluster has it, and returns the words that name it. */
    private String introduce(Kind kind, String name) {
        if (kind == Kind.SERVER) {
            comment("Set server attributes.");
            return kind.word();
        }
        String subject = kind.word() + " " + name;
        if (kind == Kind.SCHED && name.equals(Sched.DEFAULT)) {
            comment("Set the default scheduler's attributes.");
        } else {
            comment("Create and define " + (kind == Kind.SCHED ? "scheduler " + name : subject));
            out.print("create " + subject + "\n");
        }
        return subject;
    }

    private void set(String subject, Field field) {
        String operator = " = ";
        for (String item : field.value().isArray() ? Status.items(field.value()) : List.of(field.text())) {
            out.print("set " + subject + " " + field.name() + operator + Tokens.quote(item) + "\n");
            operator = " += ";
        }
    }

    private void comment(String text) {
        out.print("#\n# " + text + "\n#\n");
    }
}
