package org.partita.commands.qmgr;

import org.partita.commands.layout.TerminalText;

/** A directive that cannot be parsed. As in PBS, the exit code says which part of it is wrong. */
final class DirectiveSyntaxError extends RuntimeException {
    private static final int OPERATION = 1;
    private static final int KIND = 2;
    static final int NAMES = 3;
    static final int ATTRIBUTES = 4;

    private static final int MAX_SHOWN_CHARS = 200;

    private final int exitCode;

    private DirectiveSyntaxError(int exitCode, String lines) {
        super(lines, null, false, false);
        this.exitCode = exitCode;
    }

    static DirectiveSyntaxError illegalOperation(String word) {
        return new DirectiveSyntaxError(
                OPERATION, "Illegal operation: " + abbreviate(word) + "\nTry 'help' if you are having trouble.");
    }

    static DirectiveSyntaxError illegalKind(String word) {
        String why = word.matches("(?i)pb(s(h(o(oks?)?)?)?)?")
                ? " (Partita has no built-in hooks; the mom contains jobs, and the server saves power)"
                : ".";
        return new DirectiveSyntaxError(
                KIND, word.isEmpty() ? "No object type given" : "Illegal object type: " + abbreviate(word) + why);
    }

    /**
     * Creates an error that points at a position in the directive. Of a long directive, it shows only the part around
     * that position.
     */
    static DirectiveSyntaxError at(int part, String directive, int position, String cause) {
        int from = Math.max(0, position - MAX_SHOWN_CHARS / 2);
        String before =
                TerminalText.escapeControls(directive.substring(from, position).replace('\t', ' '));
        String after = abbreviate(directive.substring(position).replace('\t', ' '));
        return new DirectiveSyntaxError(
                part,
                "Syntax error (" + abbreviate(cause) + ")\n" + before + after + "\n"
                        + " ".repeat(TerminalText.width(before)) + "^");
    }

    private static String abbreviate(String text) {
        return TerminalText.escapeControls(TerminalText.truncate(text, MAX_SHOWN_CHARS, "..."));
    }

    int exitCode() {
        return exitCode;
    }
}
