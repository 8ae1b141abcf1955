package org.partita.commands.qmgr;

import org.partita.commands.layout.Lines;

/** A directive that cannot be read. PBS's exit code says which part of it is at fault. */
final class SyntaxError extends RuntimeException {
    private static final int OPERATION = 1;
    private static final int KIND = 2;
    static final int NAMES = 3;
    static final int ATTRIBUTES = 4;

    private static final int MOST_SHOWN = 200;

    private final int exitCode;

    private SyntaxError(int exitCode, String lines) {
        super(lines, null, false, false);
        this.exitCode = exitCode;
    }

    static SyntaxError illegalOperation(String word) {
        return new SyntaxError(
                OPERATION, "Illegal operation: " + shown(word) + "\nTry 'help' if you are having trouble.");
    }

    static SyntaxError illegalKind(String word) {
        String why = word.matches("(?i)pb(s(h(o(oks?)?)?)?)?")
                ? " (Partita has no built-in hooks; the mom contains jobs, and the server saves power)"
                : ".";
        return new SyntaxError(
                KIND, word.isEmpty() ? "No object type given" : "Illegal object type: " + shown(word) + why);
    }

    /** Points at a place in the directive, of which a long one shows only the part around it. */
    static SyntaxError at(int part, String directive, int position, String cause) {
        int from = Math.max(0, position - MOST_SHOWN / 2);
        String before = Lines.visible(directive.substring(from, position).replace('\t', ' '));
        String after = shown(directive.substring(position).replace('\t', ' '));
        return new SyntaxError(
                part,
                "Syntax error (" + shown(cause) + ")\n" + before + after + "\n" + " ".repeat(Lines.width(before))
                        + "^");
    }

    private static String shown(String text) {
        return Lines.visible(Lines.cut(text, MOST_SHOWN, "..."));
    }

    int exitCode() {
        return exitCode;
    }
}
