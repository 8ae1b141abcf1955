package org.partita.commands.qmgr;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The action of a directive. An abbreviation means the first constant that starts with it, so their order matters. */
enum DirectiveVerb {
    ACTIVE("KIND [NAMES]", "Chooses the objects meant by directives that name none"),
    CREATE("KIND NAMES [ATTRIBUTE=VALUE,...]", "Creates objects"),
    DELETE("KIND NAMES", "Deletes objects"),
    SET("KIND [NAMES] ATTRIBUTE=VALUE,...", "Sets attributes; += and -= change a number or a list"),
    UNSET("KIND [NAMES] ATTRIBUTE,...", "Returns attributes to their defaults"),
    LIST("KIND [NAMES] [ATTRIBUTE,...]", "Shows attributes"),
    PRINT("KIND [NAMES] [ATTRIBUTE,...]", "Prints the directives that would set objects up again"),
    IMPORT("hook NAME FILE", "Gives a hook its program; - reads stdin"),
    EXPORT("hook NAME [FILE]", "Writes a hook's program"),
    HELP("[KIND]", "Shows this, or the attributes of a kind"),
    QUIT("", "Leaves qmgr, as does exit");

    final String operands;
    final String help;

    DirectiveVerb(String operands, String help) {
        this.operands = operands;
        this.help = help;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Optional<DirectiveVerb> fromPrefix(String text) {
        String typed = text.toLowerCase(Locale.ROOT);
        return switch (typed) {
            case "" -> Optional.empty();
            case "?" -> Optional.of(HELP);
            case "exit" -> Optional.of(QUIT);
            default ->
                Arrays.stream(values())
                        .filter(verb -> verb.word().startsWith(typed))
                        .findFirst();
        };
    }
}
