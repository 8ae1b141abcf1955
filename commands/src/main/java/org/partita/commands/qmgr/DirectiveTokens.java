package org.partita.commands.qmgr;

import java.util.regex.Pattern;

/** The patterns for the tokens of a directive, and the quoting of values. */
final class DirectiveTokens {
    static final Pattern WORD = Pattern.compile("\\S++");
    static final Pattern COMMA = Pattern.compile(",");
    static final Pattern NAME = Pattern.compile("[^\\s,=\"']++");
    static final Pattern OPERATOR = Pattern.compile("[+-]?=");

    /** A resource's name may have hyphens, but one before = belongs to the operator. */
    static final Pattern ATTRIBUTE = Pattern.compile("[\\w.-]+(?<!-)");

    static final Pattern ASSIGNMENT = Pattern.compile("[\\w.-]++\\s*+[+-]?=");

    /** Matches a comma-separated list of words that is followed by more text. */
    static final Pattern TWO_LISTS = Pattern.compile("[^\\s,]++(?:\\s*+,\\s*+[^\\s,]++)*+\\s++[^\\s,]");

    /** Adjacent bare and quoted pieces form one value, which lets a value contain both kinds of quote. */
    static final Pattern VALUE = Pattern.compile("(?:[^\\s,\"'\\p{Pi}\\p{Pf}]++|\"[^\"]*+\"|'[^']*+')++");

    static final Pattern CONTENT_TYPE = Pattern.compile("(?i)application/x-\\S++\\s");
    static final Pattern ENCODING = Pattern.compile("(?i)(default|base64)(?!\\S)");
    static final Pattern QUOTE = Pattern.compile("[\"']");

    static final Pattern CURLY_QUOTE = Pattern.compile("[\\p{Pi}\\p{Pf}]");

    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"|'([^']*+)'");
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w.:/@*+=\\[\\]-]++");

    private DirectiveTokens() {}

    static String unquote(String value) {
        return QUOTED.matcher(value).replaceAll(piece -> piece.group(1) == null ? "$2" : "$1");
    }

    static String quote(String value) {
        if (NEEDS_NO_QUOTES.matcher(value).matches()) {
            return value;
        }
        if (value.contains("\"") && !value.contains("'")) {
            return "'" + value + "'";
        }
        return "\"" + value.replace("\"", "\"'\"'\"") + "\"";
    }
}
