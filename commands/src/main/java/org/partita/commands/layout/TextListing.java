package org.partita.commands.layout;

import java.util.List;
import org.partita.commands.command.Printer;

/**
 * A title, then an indented "name = value" for each field, then an empty line.
 *
 * @param title what comes before the object's name
 * @param wraps whether a long line goes on after a newline and a tab
 */
public record TextListing(Printer out, String title, int indent, boolean wraps) implements Listing {
    private static final int LINE_WIDTH = 79;
    private static final int TAB_WIDTH = 8;

    @Override
    public void add(String name, List<Field> fields) {
        StringBuilder block = new StringBuilder(title).append(name).append('\n');
        String margin = " ".repeat(indent);
        for (Field field : fields) {
            String label = margin + field.name() + " = ";
            for (String line : field.lines()) {
                String text = Lines.visible(line);
                block.append(label)
                        .append(wraps ? wrapped(text, label.length()) : text)
                        .append('\n');
            }
        }
        out.print(block.append('\n'));
    }

    private static String wrapped(String text, int used) {
        return String.join("\n\t", Lines.wrap(text, ',', LINE_WIDTH - used, LINE_WIDTH - TAB_WIDTH));
    }
}
