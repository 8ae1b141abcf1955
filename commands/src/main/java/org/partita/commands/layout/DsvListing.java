package org.partita.commands.layout;

import java.util.List;
import org.partita.commands.command.Printer;

/**
 * One line of delimiter-separated values for each object. A delimiter within a value gets a backslash before it.
 *
 * @param title what comes before the object's name
 */
public record DsvListing(Printer out, String title, String delimiter) implements Listing {
    @Override
    public void add(String name, List<Field> fields) {
        StringBuilder line = new StringBuilder(title).append(name);
        for (Field field : fields) {
            line.append(delimiter).append(field.name()).append('=');
            line.append(Lines.visible(field.text()).replace(delimiter, "\\" + delimiter));
        }
        out.print(line.append('\n'));
    }
}
