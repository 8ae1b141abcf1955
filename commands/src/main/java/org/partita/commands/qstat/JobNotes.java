package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.partita.commands.layout.Lines;
import org.partita.commands.layout.Status;
import org.partita.core.attribute.Attribute;

/**
 * What follows a row of the alternate layout.
 *
 * @param sameLine whether the first note stays on the row's line
 */
record JobNotes(boolean hosts, boolean comment, boolean sameLine, boolean wide) {
    private static final String NEW_LINE = "\n   ";
    private static final String ABSENT = " -- ";
    private static final int WIDTH = 73;
    private static final int WIDE_WIDTH = 116;

    List<Attribute<?>> needs() {
        List<Attribute<?>> needs = new ArrayList<>();
        if (hosts) {
            needs.add(EXEC_HOST);
        }
        if (comment) {
            needs.add(COMMENT);
        }
        return needs;
    }

    String of(Status job) {
        StringJoiner notes = new StringJoiner(NEW_LINE, sameLine ? " " : NEW_LINE, "").setEmptyValue("");
        if (hosts) {
            notes.add(
                    job.text(EXEC_HOST).map(Lines::visible).map(this::fitHosts).orElse(ABSENT));
        }
        if (comment) {
            notes.add(
                    job.text(COMMENT).map(Lines::visible).map(this::fitComment).orElse(ABSENT));
        }
        return notes.toString();
    }

    private String fitHosts(String text) {
        int width = wide ? WIDE_WIDTH : WIDTH;
        return sameLine ? text : String.join(NEW_LINE, Lines.wrap(text, '+', width, width));
    }

    private String fitComment(String text) {
        return wide ? text : Lines.cut(text, WIDTH, "...");
    }
}
