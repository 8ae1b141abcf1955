package org.partita.core.syntax;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** In PBS's configuration files, a backslash at the end of a line joins the next one to it. */
public final class ContinuedLines {
    private ContinuedLines() {}

    /**
     * Joins continued lines. Each line that is joined to an earlier one becomes empty, so that line numbers do not
     * change.
     */
    public static List<String> join(List<String> lines) {
        List<String> joined = new ArrayList<>();
        StringBuilder pending = new StringBuilder();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).stripTrailing();
            boolean isContinued = line.endsWith("\\");
            pending.append(line, 0, line.length() - (isContinued ? 1 : 0));
            if (!isContinued || number == lines.size()) {
                joined.add(pending.toString());
                joined.addAll(Collections.nCopies(number - joined.size(), ""));
                pending.setLength(0);
            }
        }
        return joined;
    }
}
