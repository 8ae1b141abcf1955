package org.partita.commands;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.partita.commands.manual.Page;
import org.partita.commands.manual.Share;
import picocli.CommandLine;

/** Writes the manual pages and the shell completion while an installation is staged. */
public final class ShareMain {

    private ShareMain() {}

    /** Takes the directory to fill, then the classes of the programs in other modules. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Map<String, Page> pages = new TreeMap<>();
        for (String program : List.of(arguments).subList(1, arguments.length)) {
            Page.allOf(new CommandLine(Class.forName(program))).forEach(page -> pages.put(page.name(), page));
        }
        Commands.all().stream()
                .map(command -> Page.of(command.syntax()))
                .forEach(page -> pages.merge(page.name(), page, Page::with));
        new Share(Path.of(arguments[0]), List.copyOf(pages.values())).write();
    }
}
