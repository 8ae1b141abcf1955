package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.TerminalText;
import org.partita.core.attribute.Attribute;

/**
 * The hosts (-n) and the comment (-s) that follow a row of the alternate layout.
 *
 * @param sameLine whether the first note stays on the row's line
 */
record JobRowNotes(boolean hosts, boolean comment, boolean sameLine, boolean wide) {
    private static final String NEW_LINE = "\n   ";
    private static final String ABSENT = " -- ";
    private static final int WIDTH = 73;
    private static final int WIDE_WIDTH = 116;

    List<Attribute<?>> requiredAttributes() {
        List<Attribute<?>> needs = new ArrayList<>();
        if (hosts) {
            needs.add(EXEC_HOST);
        }
        if (comment) {
            needs.add(COMMENT);
        }
        return needs;
    }

    String format(ApiObject job) {
        StringJoiner notes = new StringJoiner(NEW_LINE, sameLine ? " " : NEW_LINE, "").setEmptyValue("");
        if (hosts) {
            notes.add(job.text(EXEC_HOST)
                    .map(TerminalText::escapeControls)
                    .map(this::fitHosts)
                    .orElse(ABSENT));
        }
        if (comment) {
            notes.add(job.text(COMMENT)
                    .map(TerminalText::escapeControls)
                    .map(this::fitComment)
                    .orElse(ABSENT));
        }
        return notes.toString();
    }

    private String fitHosts(String text) {
        int width = wide ? WIDE_WIDTH : WIDTH;
        return sameLine ? text : String.join(NEW_LINE, TerminalText.wrap(text, '+', width, width));
    }

    private String fitComment(String text) {
        return wide ? text : TerminalText.truncate(text, WIDTH, "...");
    }
}
