package org.partita.commands.qmgr;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.History;
import org.partita.commands.command.Call;
import org.partita.commands.layout.Lines;

/** The prompt's "history [COUNT]" and "!NUMBER". Lines are numbered from 1. */
final class HistoryCommands {
    private static final Pattern LIST = Pattern.compile("(?i)history(?:\\s+(\\d{1,9}))?");
    private static final Pattern REPEAT = Pattern.compile("!(\\d{1,9})");

    private HistoryCommands() {}

    /** Gives the directives that are left to run of what was typed. */
    static String apply(String typed, History history, Call call) {
        String line = typed;
        Matcher repeat = REPEAT.matcher(line.strip());
        if (repeat.matches()) {
            int index = Integer.parseInt(repeat.group(1)) - 1;
            if (index < history.first() || index > history.last()) {
                call.complain("the history has no line " + repeat.group(1));
                return "";
            }
            line = history.get(index);
            history.add(line);
            call.out().line(Lines.visible(line));
        }
        Matcher list = LIST.matcher(line.strip());
        if (!list.matches()) {
            return line;
        }
        int count = list.group(1) == null ? history.size() : Integer.parseInt(list.group(1));
        for (int index = Math.max(history.first(), history.last() - count + 1); index <= history.last(); index++) {
            call.out().line((index + 1) + "\t" + Lines.visible(history.get(index)));
        }
        call.out().flush();
        return "";
    }
}
