package org.partita.commands.layout;

import java.util.List;
import org.partita.commands.command.OutputPrinter;

/** Prints groups of lines, each with a label in the left margin. */
public record SectionPrinter(OutputPrinter out) {
    private static final int MARGIN = 11;

    /** Prints nothing if there are no lines. */
    public void print(String label, List<String> lines) {
        String margin = label + ":";
        for (String line : lines) {
            out.line(margin + " ".repeat(MARGIN - margin.length()) + TerminalText.escapeControls(line));
            margin = "";
        }
    }

    public void print(String label, String line) {
        print(label, List.of(line));
    }
}
