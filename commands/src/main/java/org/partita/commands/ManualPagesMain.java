package org.partita.commands;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.partita.commands.manual.CommandDoc;
import org.partita.commands.manual.ShareDirectoryWriter;
import picocli.CommandLine;

/** Writes the manual pages and the shell completion while an installation is staged. */
public final class ManualPagesMain {

    private ManualPagesMain() {}

    /** The arguments are the directory to fill, then the class names of the programs in other modules. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Map<String, CommandDoc> pages = new TreeMap<>();
        for (String program : List.of(arguments).subList(1, arguments.length)) {
            CommandDoc.allOf(new CommandLine(Class.forName(program))).forEach(page -> pages.put(page.name(), page));
        }
        CommandRegistry.all().stream()
                .map(command -> CommandDoc.of(command.syntax()))
                .forEach(page -> pages.merge(page.name(), page, CommandDoc::merge));
        new ShareDirectoryWriter(Path.of(arguments[0]), List.copyOf(pages.values())).write();
    }
}
