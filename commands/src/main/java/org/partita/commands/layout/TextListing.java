package org.partita.commands.layout;

import java.util.List;
import org.partita.commands.command.OutputPrinter;

/**
 * Prints each object as a title, an indented "name = value" for each field, and an empty line.
 *
 * @param title the text before the object's name
 * @param wraps whether a long line continues after a newline and a tab
 */
public record TextListing(OutputPrinter out, String title, int indent, boolean wraps) implements ObjectListing {
    private static final int LINE_WIDTH = 79;
    private static final int TAB_WIDTH = 8;

    @Override
    public void add(String name, List<ListingField> fields) {
        StringBuilder block = new StringBuilder(title).append(name).append('\n');
        String margin = " ".repeat(indent);
        for (ListingField field : fields) {
            String label = margin + field.name() + " = ";
            for (String line : field.lines()) {
                String text = TerminalText.escapeControls(line);
                block.append(label)
                        .append(wraps ? wrapped(text, label.length()) : text)
                        .append('\n');
            }
        }
        out.print(block.append('\n'));
    }

    private static String wrapped(String text, int used) {
        return String.join("\n\t", TerminalText.wrap(text, ',', LINE_WIDTH - used, LINE_WIDTH - TAB_WIDTH));
    }
}
