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
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.Refusal;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.limit.LimitList;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.TextList;

/** Parses one directive: VERB KIND [NAMES] [ATTRIBUTES]. */
final class QmgrDirectiveParser {
    private static final Set<ObjectKind> NAME_STARTS_WITH_LETTER = EnumSet.of(ObjectKind.QUEUE, ObjectKind.RESOURCE);
    private static final List<String> TOPICS = List.of("attributes", "operators", "names", "values");

    private final DirectiveScanner in;
    private final DirectiveVerb verb;
    private final ObjectKind kind;

    private QmgrDirectiveParser(DirectiveScanner in, DirectiveVerb verb, ObjectKind kind) {
        this.in = in;
        this.verb = verb;
        this.kind = kind;
    }

    /** Throws {@link DirectiveSyntaxError} if the text is not a valid directive. */
    static QmgrDirective parse(String text) {
        DirectiveScanner in = new DirectiveScanner(text);
        String word = in.read(DirectiveTokens.WORD);
        DirectiveVerb verb =
                DirectiveVerb.fromPrefix(word).orElseThrow(() -> DirectiveSyntaxError.illegalOperation(word));
        QmgrDirective directive = switch (verb) {
            case QUIT -> new QmgrDirective.Quit();
            case HELP -> new QmgrDirective.Help(helpTopic(in.read(DirectiveTokens.WORD)));
            case IMPORT, EXPORT ->
                new QmgrDirectiveParser(in, verb, requireKind(in.read(DirectiveTokens.WORD))).parseTransfer();
            default -> new QmgrDirectiveParser(in, verb, requireKind(in.read(DirectiveTokens.WORD))).parseOperands();
        };
        if (!in.atEnd()) {
            throw in.error(
                    DirectiveSyntaxError.ATTRIBUTES,
                    verb == DirectiveVerb.SET || verb == DirectiveVerb.CREATE
                            ? "expected a comma; quote a value that has spaces"
                            : "expected the end of the directive");
        }
        return directive;
    }

    /**
     * Returns the kind of object to describe, or null for the general help, which also covers verbs and parts of the
     * syntax.
     */
    private static @Nullable ObjectKind helpTopic(String topic) {
        boolean general = kind(topic).isEmpty()
                && (DirectiveVerb.fromPrefix(topic).isPresent()
                        || TOPICS.stream().anyMatch(word -> word.regionMatches(true, 0, topic, 0, topic.length())));
        return general ? null : requireKind(topic);
    }

    private static ObjectKind requireKind(String word) {
        return kind(word).orElseThrow(() -> DirectiveSyntaxError.illegalKind(word));
    }

    static Optional<ObjectKind> kind(String word) {
        String typed = word.toLowerCase(Locale.ROOT).replaceFirst("^vn", "n");
        return Arrays.stream(ObjectKind.values())
                .filter(kind -> !typed.isEmpty() && kind.plural().startsWith(typed))
                .findFirst();
    }

    private QmgrDirective parseOperands() {
        List<String> names = startsWithNames() ? parseNames() : List.of();
        if (names.isEmpty() && verb == DirectiveVerb.CREATE && kind != ObjectKind.SCHED) {
            throw in.error(DirectiveSyntaxError.NAMES, "expected a name");
        }
        List<AttributeEdit> edits = new ArrayList<>();
        List<String> attributes = new ArrayList<>();
        boolean named = !names.isEmpty();
        if (verb == DirectiveVerb.SET || (verb == DirectiveVerb.CREATE && !in.atEnd())) {
            parseCommaSeparated(() -> edits.add(parseAssignment(named, edits.isEmpty())));
        } else if (verb == DirectiveVerb.UNSET) {
            parseCommaSeparated(() -> edits.add(AttributeEdit.unset(parseAttribute(named))));
        } else if ((verb == DirectiveVerb.LIST || verb == DirectiveVerb.PRINT) && !in.atEnd()) {
            parseCommaSeparated(() -> attributes.add(parseAttribute(named)));
        }
        return new QmgrDirective.OnObjects(verb, kind, names, edits, attributes);
    }

    /** Parses NAME [TYPE ENCODING] FILE. An export without a file goes to stdout. */
    private QmgrDirective parseTransfer() {
        if (kind != ObjectKind.HOOK || !in.lookingAt(DirectiveTokens.NAME)) {
            throw in.error(DirectiveSyntaxError.NAMES, "expected " + verb.word() + " " + verb.operands);
        }
        String name = in.read(DirectiveTokens.NAME);
        boolean typed = in.lookingAt(DirectiveTokens.CONTENT_TYPE);
        String type = typed ? in.read(DirectiveTokens.WORD) : HookImportExport.CONTENT_TYPE;
        if (typed && !in.lookingAt(DirectiveTokens.ENCODING)) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, "expected default or base64");
        }
        boolean base64 = typed && in.read(DirectiveTokens.ENCODING).equalsIgnoreCase(HookImportExport.BASE64);
        String file = DirectiveTokens.unquote(in.read(DirectiveTokens.VALUE));
        if (file.isEmpty() && verb == DirectiveVerb.IMPORT) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, "expected a file, or - for stdin");
        }
        return new QmgrDirective.HookTransfer(
                verb, name, type, base64, file.isEmpty() ? HookImportExport.STANDARD_STREAM : file);
    }

    /**
     * Names may be left out. If there is only one list, it is read as attributes when its first word is an attribute.
     */
    private boolean startsWithNames() {
        if (in.atEnd() || in.lookingAt(DirectiveTokens.ASSIGNMENT)) {
            return false;
        }
        if (verb == DirectiveVerb.CREATE
                || verb == DirectiveVerb.DELETE
                || verb == DirectiveVerb.ACTIVE
                || in.lookingAt(DirectiveTokens.TWO_LISTS)) {
            return true;
        }
        String first = in.peek(DirectiveTokens.NAME);
        boolean needsAttributes = verb == DirectiveVerb.SET || verb == DirectiveVerb.UNSET;
        return !isKnown(first) && !(kind == ObjectKind.SERVER && (needsAttributes || hint(first) != null));
    }

    private List<String> parseNames() {
        List<String> names = new ArrayList<>();
        parseCommaSeparated(() -> {
            String name = in.peek(DirectiveTokens.NAME);
            if (name.isEmpty() || (verb == DirectiveVerb.CREATE && name.startsWith("@"))) {
                throw in.error(DirectiveSyntaxError.NAMES, "expected a name");
            }
            if (NAME_STARTS_WITH_LETTER.contains(kind) && Character.isDigit(name.charAt(0))) {
                throw in.error(DirectiveSyntaxError.NAMES, "a " + kind.keyword() + "'s name starts with a letter");
            }
            names.add(in.read(DirectiveTokens.NAME));
        });
        return names;
    }

    private AttributeEdit parseAssignment(boolean named, boolean first) {
        if (!first && !in.atEnd() && !in.lookingAt(DirectiveTokens.ASSIGNMENT)) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, "expected attribute=value; quote a value that has commas");
        }
        String attribute = parseAttribute(named);
        AttributeEdit.Op op = switch (in.read(DirectiveTokens.OPERATOR)) {
            case "=" -> AttributeEdit.Op.SET;
            case "+=" -> AttributeEdit.Op.ADD;
            case "-=" -> AttributeEdit.Op.SUBTRACT;
            default -> throw in.error(DirectiveSyntaxError.ATTRIBUTES, "expected =, += or -=");
        };
        checkLimits(new AttributeEdit(attribute, op, null), DirectiveTokens.unquote(in.peek(DirectiveTokens.VALUE)));
        String value = in.read(DirectiveTokens.VALUE);
        if (in.lookingAt(DirectiveTokens.QUOTE) && !in.lookingAt(DirectiveTokens.VALUE)) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, "this quote is not closed");
        }
        if (in.lookingAt(DirectiveTokens.CURLY_QUOTE)) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, "use straight quotes, not curly ones");
        }
        if (value.isEmpty()) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, "expected a value");
        }
        return new AttributeEdit(attribute, op, DirectiveTokens.unquote(value));
    }

    /**
     * As in PBS, a malformed limit is a syntax error. A resource's amount is not checked here, since only the server
     * knows its type.
     */
    private void checkLimits(AttributeEdit edit, String value) {
        AttributeShape shape =
                kind.table().find(edit.name()).map(Attribute::shape).orElse(AttributeShape.TEXT);
        if (shape != AttributeShape.LIMITS && shape != AttributeShape.RESOURCE_LIMITS) {
            return;
        }
        try {
            for (String item : TextList.parse(value).items()) {
                if (shape == AttributeShape.LIMITS && edit.op() != AttributeEdit.Op.SUBTRACT) {
                    LimitList.parse(item, IntegerValue::parse);
                } else {
                    LimitList.entityOf(item);
                }
            }
        } catch (Refusal refusal) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, String.valueOf(refusal.hint()));
        }
    }

    /**
     * As in PBS, an unknown attribute is left for the server to refuse if the object is named, and is a syntax error
     * otherwise.
     */
    private String parseAttribute(boolean named) {
        String attribute = in.peek(DirectiveTokens.ATTRIBUTE);
        if (attribute.isEmpty()) {
            throw in.error(DirectiveSyntaxError.ATTRIBUTES, "expected an attribute");
        }
        if (!named && !isKnown(attribute)) {
            String hint = hint(attribute);
            throw in.error(
                    DirectiveSyntaxError.ATTRIBUTES,
                    "a " + kind.keyword() + " has no attribute " + attribute + (hint == null ? "" : "; " + hint));
        }
        return in.read(DirectiveTokens.ATTRIBUTE);
    }

    private void parseCommaSeparated(Runnable item) {
        do {
            item.run();
        } while (in.skipComma());
    }

    private boolean isKnown(String attribute) {
        String name = AttributeEdit.unset(attribute).name();
        return kind.table().find(name).isPresent() || kind.table().hasNoEffect(name);
    }

    private @Nullable String hint(String attribute) {
        return SpellingSuggester.didYouMean(
                AttributeEdit.unset(attribute).name(),
                kind.table().all().stream().map(Attribute::name).toList());
    }
}
