package org.partita.commands.qmgr;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Shape;
import org.partita.core.cluster.Kind;
import org.partita.core.error.Refusal;
import org.partita.core.error.Spelling;
import org.partita.core.limit.LimitList;
import org.partita.core.value.Count;
import org.partita.core.value.TextList;

/** Reads one directive: VERB KIND [NAMES] [ATTRIBUTES]. */
final class DirectiveParser {
    private static final Set<Kind> NAMED_BY_LETTER = EnumSet.of(Kind.QUEUE, Kind.RESOURCE);
    private static final List<String> TOPICS = List.of("attributes", "operators", "names", "values");

    private final Cursor in;
    private final Verb verb;
    private final Kind kind;

    private DirectiveParser(Cursor in, Verb verb, Kind kind) {
        this.in = in;
        this.verb = verb;
        this.kind = kind;
    }

    /** Throws SyntaxError. */
    static Directive parse(String text) {
        Cursor in = new Cursor(text);
        String word = in.read(Tokens.WORD);
        Verb verb = Verb.typed(word).orElseThrow(() -> SyntaxError.illegalOperation(word));
        Directive directive = switch (verb) {
            case QUIT -> new Directive.Quit();
            case HELP -> new Directive.Help(help(in.read(Tokens.WORD)));
            case IMPORT, EXPORT -> new DirectiveParser(in, verb, requireKind(in.read(Tokens.WORD))).transfer();
            default -> new DirectiveParser(in, verb, requireKind(in.read(Tokens.WORD))).operands();
        };
        if (!in.atEnd()) {
            throw in.error(
                    SyntaxError.ATTRIBUTES,
                    verb == Verb.SET || verb == Verb.CREATE
                            ? "expected a comma; quote a value that has spaces"
                            : "expected the end of the directive");
        }
        return directive;
    }

    /** Help on a verb, or on a part of the syntax, is the general help. */
    private static @Nullable Kind help(String topic) {
        boolean general = kind(topic).isEmpty()
                && (Verb.typed(topic).isPresent()
                        || TOPICS.stream().anyMatch(word -> word.regionMatches(true, 0, topic, 0, topic.length())));
        return general ? null : requireKind(topic);
    }

    private static Kind requireKind(String word) {
        return kind(word).orElseThrow(() -> SyntaxError.illegalKind(word));
    }

    static Optional<Kind> kind(String word) {
        String typed = word.toLowerCase(Locale.ROOT).replaceFirst("^vn", "n");
        return Arrays.stream(Kind.values())
                .filter(kind -> !typed.isEmpty() && kind.plural().startsWith(typed))
                .findFirst();
    }

    private Directive operands() {
        List<String> names = startsWithNames() ? names() : List.of();
        if (names.isEmpty() && verb == Verb.CREATE && kind != Kind.SCHED) {
            throw in.error(SyntaxError.NAMES, "expected a name");
        }
        List<Edit> edits = new ArrayList<>();
        List<String> attributes = new ArrayList<>();
        boolean named = !names.isEmpty();
        if (verb == Verb.SET || (verb == Verb.CREATE && !in.atEnd())) {
            separated(() -> edits.add(assignment(named, edits.isEmpty())));
        } else if (verb == Verb.UNSET) {
            separated(() -> edits.add(Edit.unset(attribute(named))));
        } else if ((verb == Verb.LIST || verb == Verb.PRINT) && !in.atEnd()) {
            separated(() -> attributes.add(attribute(named)));
        }
        return new Directive.OnObjects(verb, kind, names, edits, attributes);
    }

    /** NAME [TYPE ENCODING] FILE. An export without a file goes to stdout. */
    private Directive transfer() {
        if (kind != Kind.HOOK || !in.sees(Tokens.NAME)) {
            throw in.error(SyntaxError.NAMES, "expected " + verb.word() + " " + verb.operands);
        }
        String name = in.read(Tokens.NAME);
        boolean typed = in.sees(Tokens.CONTENT_TYPE);
        String type = typed ? in.read(Tokens.WORD) : HookPrograms.TYPE;
        if (typed && !in.sees(Tokens.ENCODING)) {
            throw in.error(SyntaxError.ATTRIBUTES, "expected default or base64");
        }
        boolean base64 = typed && in.read(Tokens.ENCODING).equalsIgnoreCase(HookPrograms.BASE64);
        String file = Tokens.unquote(in.read(Tokens.VALUE));
        if (file.isEmpty() && verb == Verb.IMPORT) {
            throw in.error(SyntaxError.ATTRIBUTES, "expected a file, or - for stdin");
        }
        return new Directive.Transfer(verb, name, type, base64, file.isEmpty() ? HookPrograms.STANDARD : file);
    }

    /** Names may be left out. A lone list is then taken for attributes if it starts with one. */
    private boolean startsWithNames() {
        if (in.atEnd() || in.sees(Tokens.ASSIGNMENT)) {
            return false;
        }
        if (verb == Verb.CREATE || verb == Verb.DELETE || verb == Verb.ACTIVE || in.sees(Tokens.TWO_LISTS)) {
            return true;
        }
        String first = in.peek(Tokens.NAME);
        boolean needsAttributes = verb == Verb.SET || verb == Verb.UNSET;
        return !isKnown(first) && !(kind == Kind.SERVER && (needsAttributes || hint(first) != null));
    }

    private List<String> names() {
        List<String> names = new ArrayList<>();
        separated(() -> {
            String name = in.peek(Tokens.NAME);
            if (name.isEmpty() || (verb == Verb.CREATE && name.startsWith("@"))) {
                throw in.error(SyntaxError.NAMES, "expected a name");
            }
            if (NAMED_BY_LETTER.contains(kind) && Character.isDigit(name.charAt(0))) {
                throw in.error(SyntaxError.NAMES, "a " + kind.word() + "'s name starts with a letter");
            }
            names.add(in.read(Tokens.NAME));
        });
        return names;
    }

    private Edit assignment(boolean named, boolean first) {
        if (!first && !in.atEnd() && !in.sees(Tokens.ASSIGNMENT)) {
            throw in.error(SyntaxError.ATTRIBUTES, "expected attribute=value; quote a value that has commas");
        }
        String attribute = attribute(named);
        Edit.Op op = switch (in.read(Tokens.OPERATOR)) {
            case "=" -> Edit.Op.SET;
            case "+=" -> Edit.Op.ADD;
            case "-=" -> Edit.Op.SUBTRACT;
            default -> throw in.error(SyntaxError.ATTRIBUTES, "expected =, += or -=");
        };
        checkLimits(new Edit(attribute, op, null), Tokens.unquote(in.peek(Tokens.VALUE)));
        String value = in.read(Tokens.VALUE);
        if (in.sees(Tokens.QUOTE) && !in.sees(Tokens.VALUE)) {
            throw in.error(SyntaxError.ATTRIBUTES, "this quote is not closed");
        }
        if (in.sees(Tokens.CURLY_QUOTE)) {
            throw in.error(SyntaxError.ATTRIBUTES, "use straight quotes, not curly ones");
        }
        if (value.isEmpty()) {
            throw in.error(SyntaxError.ATTRIBUTES, "expected a value");
        }
        return new Edit(attribute, op, Tokens.unquote(value));
    }

    /** As in PBS, a malformed limit is a syntax error. Only the server knows how to read a resource's amount. */
    private void checkLimits(Edit edit, String value) {
        Shape shape = kind.table().find(edit.name()).map(Attribute::shape).orElse(Shape.TEXT);
        if (shape != Shape.LIMITS && shape != Shape.RESOURCE_LIMITS) {
            return;
        }
        try {
            for (String item : TextList.parse(value).items()) {
                if (shape == Shape.LIMITS && edit.op() != Edit.Op.SUBTRACT) {
                    LimitList.parse(item, Count::parse);
                } else {
                    LimitList.holderOf(item);
                }
            }
        } catch (Refusal refusal) {
            throw in.error(SyntaxError.ATTRIBUTES, String.valueOf(refusal.hint()));
        }
    }

    /** As in PBS, an unknown attribute is the server's to refuse only where the object is named. */
    private String attribute(boolean named) {
        String attribute = in.peek(Tokens.ATTRIBUTE);
        if (attribute.isEmpty()) {
            throw in.error(SyntaxError.ATTRIBUTES, "expected an attribute");
        }
        if (!named && !isKnown(attribute)) {
            String hint = hint(attribute);
            throw in.error(
                    SyntaxError.ATTRIBUTES,
                    "a " + kind.word() + " has no attribute " + attribute + (hint == null ? "" : "; " + hint));
        }
        return in.read(Tokens.ATTRIBUTE);
    }

    private void separated(Runnable item) {
        do {
            item.run();
        } while (in.skipComma());
    }

    private boolean isKnown(String attribute) {
        String name = Edit.unset(attribute).name();
        return kind.table().find(name).isPresent() || kind.table().hasNoEffect(name);
    }

    private @Nullable String hint(String attribute) {
        return Spelling.hint(
                Edit.unset(attribute).name(),
                kind.table().all().stream().map(Attribute::name).toList());
    }
}
