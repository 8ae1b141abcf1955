package org.partita.commands.qmgr;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.History;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.TerminalText;

/** The prompt's "history [COUNT]" and "!NUMBER". Lines are numbered from 1. */
final class PromptHistoryCommands {
    private static final Pattern LIST = Pattern.compile("(?i)history(?:\\s+(\\d{1,9}))?");
    private static final Pattern REPEAT = Pattern.compile("!(\\d{1,9})");

    private PromptHistoryCommands() {}

    /** Handles a history command in the typed line, and returns the directives that remain to be run. */
    static String apply(String typed, History history, CommandContext context) {
        String line = typed;
        Matcher repeat = REPEAT.matcher(line.strip());
        if (repeat.matches()) {
            int index = Integer.parseInt(repeat.group(1)) - 1;
            if (index < history.first() || index > history.last()) {
                context.printError("the history has no line " + repeat.group(1));
                return "";
            }
            line = history.get(index);
            history.add(line);
            context.out().line(TerminalText.escapeControls(line));
        }
        Matcher list = LIST.matcher(line.strip());
        if (!list.matches()) {
            return line;
        }
        int count = list.group(1) == null ? history.size() : Integer.parseInt(list.group(1));
        for (int index = Math.max(history.first(), history.last() - count + 1); index <= history.last(); index++) {
            context.out().line((index + 1) + "\t" + TerminalText.escapeControls(history.get(index)));
        }
        context.out().flush();
        return "";
    }
}
