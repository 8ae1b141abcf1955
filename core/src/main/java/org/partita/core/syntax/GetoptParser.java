package org.partita.core.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.partita.core.error.InputLimit;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.ISetter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line as getopt does, using picocli. It is not thread-safe. */
final class GetoptParser {
    private static final String DASHES = "--";
    private static final int HELP_COLUMNS = 100;

    private final CommandLine commandLine;
    private final List<Arguments.OptionValue> given = new ArrayList<>();
    private final List<String> operands = new ArrayList<>();

    GetoptParser(List<Option> options) {
        CommandSpec spec = CommandSpec.create().interpolateVariables(false);
        spec.usageMessage().width(HELP_COLUMNS).sortOptions(false);
        spec.parser()
                .expandAtFiles(false)
                .overwrittenOptionsAllowed(true)
                .allowOptionsAsOptionParameters(true)
                .toggleBooleanFlags(false)
                // No word contains a NUL, so with this separator an '=' stays part of its option's value.
                .separator("\0");
        options.forEach(option -> spec.addOption(specOf(option)));
        spec.addPositional(PositionalParamSpec.builder()
                .index("0..*")
                .arity("0..*")
                .type(String[].class)
                .hidden(true)
                .parameterConsumer((words, positional, command) -> takeOperands(words))
                .build());
        commandLine = new CommandLine(spec);
    }

    Arguments parse(List<String> words) {
        int dashes = words.indexOf(DASHES);
        given.clear();
        operands.clear();
        try {
            commandLine.parseArgs((dashes < 0 ? words : words.subList(0, dashes)).toArray(String[]::new));
        } catch (MissingParameterException e) {
            String name = ((OptionSpec) e.getMissing().get(0)).longestName();
            throw new UsageError("option requires an argument -- '" + name.substring(1) + "'");
        } catch (UnmatchedArgumentException e) {
            throw unknownOption(e.getUnmatched().get(0));
        } catch (ParameterException e) {
            // picocli wraps what the setter throws.
            InputLimit.OPTIONS.check(given.size());
            throw e.getCause() instanceof UsageError cause ? cause : new UsageError(String.valueOf(e.getMessage()));
        }
        return new Arguments(
                List.copyOf(given),
                List.copyOf(operands),
                dashes < 0 ? Optional.empty() : Optional.of(List.copyOf(words.subList(dashes + 1, words.size()))));
    }

    String optionList() {
        commandLine.setSeparator(" ");
        return new Help(commandLine.getCommandSpec(), Help.defaultColorScheme(Help.Ansi.OFF)).optionList();
    }

    private OptionSpec specOf(Option option) {
        boolean isFlag = option.label() == null;
        return OptionSpec.builder(option.name())
                .type(isFlag ? boolean.class : String.class)
                .arity(isFlag ? "0" : "1")
                .paramLabel(Objects.requireNonNullElse(option.label(), ""))
                .hidden(option.help() == null)
                .description(Objects.requireNonNullElse(option.help(), ""))
                .hasInitialValue(false)
                .setter(new ISetter() {
                    @Override
                    public <T> T set(T value) {
                        given.add(new Arguments.OptionValue(option, isFlag ? "" : String.valueOf(value)));
                        InputLimit.OPTIONS.check(given.size());
                        return value;
                    }
                })
                .build();
    }

    /**
     * Consumes all consecutive operands at once, because picocli copies the rest of the line for each operand that it
     * consumes itself.
     */
    private void takeOperands(List<String> remainingReversed) {
        int taken = 0;
        while (!remainingReversed.isEmpty() && !isOption(remainingReversed.get(remainingReversed.size() - 1))) {
            operands.add(remainingReversed.remove(remainingReversed.size() - 1));
            taken++;
        }
        if (taken == 0) {
            throw unknownOption(remainingReversed.get(remainingReversed.size() - 1));
        }
    }

    private static boolean isOption(String word) {
        return word.length() > 1 && word.startsWith("-");
    }

    private static UsageError unknownOption(String word) {
        return new UsageError(
                word.startsWith(DASHES)
                        ? "unrecognized option '" + word + "'"
                        : "invalid option -- '" + Character.toString(word.codePointAt(isOption(word) ? 1 : 0)) + "'");
    }
}
