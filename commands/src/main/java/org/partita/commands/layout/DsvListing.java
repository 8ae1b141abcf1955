package org.partita.commands.layout;

import java.util.List;
import org.partita.commands.command.OutputPrinter;

/**
 * One line of delimiter-separated values for each object. A delimiter within a value gets a backslash before it.
 *
 * @param title what comes before the object's name
 */
public record DsvListing(OutputPrinter out, String title, String delimiter) implements ObjectListing {
    @Override
    public void add(String name, List<ListingField> fields) {
        StringBuilder line = new StringBuilder(title).append(name);
        for (ListingField field : fields) {
            line.append(delimiter).append(field.name()).append('=');
            line.append(TerminalText.escapeControls(field.text()).replace(delimiter, "\\" + delimiter));
        }
        out.print(line.append('\n'));
    }
}
