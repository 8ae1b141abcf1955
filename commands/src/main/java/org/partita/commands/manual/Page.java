package org.partita.commands.manual;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;

/**
 * What one command, or one subcommand of partita, says of itself.
 *
 * @param name as it is typed, such as "partita up"
 * @param usage its synopsis, a line each
 * @param options those that are not hidden
 */
public record Page(String name, String description, List<String> usage, List<Option> options) {

    public static Page of(Syntax syntax) {
        return new Page(
                syntax.name(),
                syntax.summary(),
                usage(syntax.usage()),
                syntax.options().stream()
                        .filter(option -> option.help() != null)
                        .toList());
    }

    /** For a program that is declared with picocli's annotations, and its subcommands. */
    public static Stream<Page> allOf(CommandLine program) {
        CommandSpec spec = program.getCommandSpec();
        Page page = new Page(
                spec.qualifiedName(),
                String.join("\n", spec.usageMessage().description()),
                usage(new Help(spec, Help.defaultColorScheme(Help.Ansi.OFF)).synopsis(0)),
                spec.options().stream()
                        .filter(option -> !option.hidden())
                        .map(option -> new Option(
                                option.longestName(),
                                option.arity().max() == 0 ? null : option.paramLabel(),
                                String.join(" ", option.description())))
                        .toList());
        return Stream.concat(
                Stream.of(page), program.getSubcommands().values().stream().flatMap(Page::allOf));
    }

    /** One page for a command that two programs serve. */
    public Page with(Page other) {
        return new Page(
                name,
                description + "\n" + other.description,
                Stream.concat(usage.stream(), other.usage.stream()).toList(),
                Stream.concat(
                                options.stream(),
                                other.options.stream()
                                        .filter(option -> options.stream()
                                                .noneMatch(own -> own.name().equals(option.name()))))
                        .toList());
    }

    /** A page for each subcommand that this one's usage names, from the lines and options that are about it. */
    public Stream<Page> subcommands() {
        return usage.stream()
                .filter(line -> line.matches(Pattern.quote(name) + " [a-z].*"))
                .map(line -> line.split(" ", -1)[1])
                .distinct()
                .map(this::subcommand);
    }

    private Page subcommand(String word) {
        List<String> forms = usage.stream()
                .filter(line -> (line + " ").startsWith(name + " " + word + " "))
                .toList();
        List<String> typed = List.of(String.join(" ", forms).split("[^\\w-]+", -1));
        return new Page(
                name + " " + word,
                description.lines().filter(line -> line.startsWith(word + " ")).collect(Collectors.joining("\n")),
                forms,
                options.stream().filter(option -> typed.contains(option.name())).toList());
    }

    public Syntax syntax() {
        return new Syntax(name, description, "usage: " + String.join("\n       ", usage) + "\n", options);
    }

    String fileName() {
        return name.replace(' ', '-');
    }

    /** The first sentence, without its full stop. */
    String purpose() {
        return description.split("\\.(\\s|$)", 2)[0].replace('\n', ' ');
    }

    private static List<String> usage(String text) {
        return text.replaceFirst("usage:", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }
}
