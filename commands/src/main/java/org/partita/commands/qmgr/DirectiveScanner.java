package org.partita.commands.qmgr;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in the text of a directive. Each read skips the white space after it. */
final class DirectiveScanner {
    private static final Pattern SPACE = Pattern.compile("\\s*+");

    private final String text;
    private int position;

    DirectiveScanner(String text) {
        this.text = text;
        skipSpace();
    }

    boolean atEnd() {
        return position == text.length();
    }

    boolean lookingAt(Pattern pattern) {
        return matcher(pattern).lookingAt();
    }

    /** Returns what the pattern matches here, without advancing. The result is empty if it does not match. */
    String peek(Pattern pattern) {
        Matcher matcher = matcher(pattern);
        return matcher.lookingAt() ? matcher.group() : "";
    }

    String read(Pattern pattern) {
        String found = peek(pattern);
        position += found.length();
        skipSpace();
        return found;
    }

    boolean skipComma() {
        return !read(DirectiveTokens.COMMA).isEmpty();
    }

    DirectiveSyntaxError error(int part, String cause) {
        return DirectiveSyntaxError.at(part, text, position, cause);
    }

    private void skipSpace() {
        position += peek(SPACE).length();
    }

    private Matcher matcher(Pattern pattern) {
        return pattern.matcher(text).region(position, text.length());
    }
}
