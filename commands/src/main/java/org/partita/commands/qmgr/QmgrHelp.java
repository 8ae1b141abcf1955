package org.partita.commands.qmgr;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ObjectKind;

/** The text that qmgr's help directive prints. */
final class QmgrHelp {
    private QmgrHelp() {}

    static String general() {
        StringBuilder text = new StringBuilder();
        for (DirectiveVerb verb : DirectiveVerb.values()) {
            text.append("%-41s %s\n".formatted(verb.word() + " " + verb.operands, verb.help));
        }
        String kinds =
                Arrays.stream(ObjectKind.values()).map(ObjectKind::keyword).collect(Collectors.joining(", "));
        return text + "\nKIND is one of " + kinds + ".\n" + """
                NAMES is a list such as a,b, or @default for all. Verbs and kinds may be shortened: s q fast enabled=t.
                Quote a value that has spaces or commas. # starts a comment, ; separates directives and \\ continues a line.
                """;
    }

    static String attributes(ObjectKind kind) {
        StringBuilder text = new StringBuilder();
        for (Attribute<?> attribute : kind.table().all()) {
            String type = attribute.setBy() == Role.SERVER
                    ? "read-only"
                    : attribute.type().syntaxHelp();
            String fallback = attribute.defaultValue() == null
                    ? ""
                    : "; default " + attribute.defaultValue().text();
            text.append(attribute.name() + " (" + type + fallback + ")\n    " + attribute.help() + "\n");
        }
        kind.table()
                .refusalReasons()
                .forEach((name, why) -> text.append(name + " (refused unless it is off)\n    " + why + "\n"));
        List<String> idle = kind.table().namesWithoutEffect();
        return text
                + (idle.isEmpty()
                        ? ""
                        : "\nAccepted with a warning, and without effect: " + String.join(", ", idle) + "\n");
    }
}
