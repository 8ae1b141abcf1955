package org.partita.commands.manual;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.Option;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The documentation of one command, or of one subcommand of partita.
 *
 * @param name the name as it is typed, such as "partita up"
 * @param usage the lines of its synopsis
 * @param options the options that are not hidden
 */
public record CommandDoc(String name, String description, List<String> usage, List<Option> options) {

    public static CommandDoc of(CommandSyntax syntax) {
        return new CommandDoc(
                syntax.name(),
                syntax.summary(),
                usage(syntax.usage()),
                syntax.options().stream()
                        .filter(option -> option.help() != null)
                        .toList());
    }

    /** Returns the pages of a program that is declared with picocli's annotations, and of its subcommands. */
    public static Stream<CommandDoc> allOf(CommandLine program) {
        CommandSpec spec = program.getCommandSpec();
        CommandDoc page = new CommandDoc(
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
                Stream.of(page), program.getSubcommands().values().stream().flatMap(CommandDoc::allOf));
    }

    /** Merges the pages of a command that two programs implement. */
    public CommandDoc merge(CommandDoc other) {
        return new CommandDoc(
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

    /** Returns a page for each subcommand in this page's usage, made from the lines and options that concern it. */
    public Stream<CommandDoc> subcommands() {
        return usage.stream()
                .filter(line -> line.matches(Pattern.quote(name) + " [a-z].*"))
                .map(line -> line.split(" ", -1)[1])
                .distinct()
                .map(this::subcommand);
    }

    private CommandDoc subcommand(String word) {
        List<String> forms = usage.stream()
                .filter(line -> (line + " ").startsWith(name + " " + word + " "))
                .toList();
        List<String> typed = List.of(String.join(" ", forms).split("[^\\w-]+", -1));
        return new CommandDoc(
                name + " " + word,
                description.lines().filter(line -> line.startsWith(word + " ")).collect(Collectors.joining("\n")),
                forms,
                options.stream()
                        .filter(option -> typed.contains(option.name()))
                        .map(option -> withChoices(option, String.join(" ", forms)))
                        .toList());
    }

    /** A subcommand's usage may allow more values than the one that an option's label names, as in -F csv|json. */
    private static Option withChoices(Option option, String usage) {
        Matcher choices = Pattern.compile(Pattern.quote(option.name()) + " (\\w+(?:\\|\\w+)+)")
                .matcher(usage);
        List<String> values = choices.find() ? Arrays.asList(choices.group(1).split("\\|", -1)) : List.of();
        return values.stream().anyMatch(value -> value.equals(option.label()))
                ? Option.withValue(option.name(), choices.group(1), "One of " + String.join(", ", values))
                : option;
    }

    public CommandSyntax syntax() {
        return new CommandSyntax(name, description, "usage: " + String.join("\n       ", usage) + "\n", options);
    }

    String fileName() {
        return name.replace(' ', '-');
    }

    /** The first sentence, without its full stop. */
    String firstSentence() {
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
