package org.partita.commands.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Writes the manual pages and completion scripts into an installation's share directory. */
public record ShareDirectoryWriter(Path root, List<CommandDoc> pages) {
    public void write() throws IOException {
        List<CommandDoc> manual = pages.stream()
                .flatMap(page -> page.name().equals("partita")
                        ? Stream.concat(Stream.of(page), page.subcommands())
                        : Stream.of(page))
                .toList();
        for (CommandDoc page : manual) {
            write("man/man1/" + page.fileName() + ".1", ManPageFormatter.text(page, manual));
        }
        List<String> commands = pages.stream()
                .map(CommandDoc::name)
                .filter(name -> !name.contains(" "))
                .toList();
        String names = String.join(" ", commands);
        String common = ShellCompletionTable.table(pages) + script("words.sh");
        write("zsh/site-functions/_partita", "#compdef " + names + "\n\n" + common + script("complete.zsh"));
        Path bash = write(
                "bash-completion/completions/partita",
                common + script("complete.bash") + "complete -F _partita " + names + "\n");
        // bash-completion loads a file by the name of the command that is being typed.
        for (String command : commands) {
            if (Files.notExists(bash.resolveSibling(command))) {
                Files.createSymbolicLink(bash.resolveSibling(command), bash.getFileName());
            }
        }
    }

    private Path write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static String script(String name) throws IOException {
        return IOUtils.resourceToString("/org/partita/commands/manual/" + name, UTF_8);
    }
}
