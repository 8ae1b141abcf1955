package org.partita.core.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.partita.core.error.Limit;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.ISetter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** A picocli model that is set up to read a command line as getopt does. It serves one thread at a time. */
final class Parser {
    private static final String DASHES = "--";
    private static final int HELP_COLUMNS = 100;

    private final CommandLine line;
    private final List<Arguments.Given> given = new ArrayList<>();
    private final List<String> operands = new ArrayList<>();

    Parser(List<Option> options) {
        CommandSpec spec = CommandSpec.create().interpolateVariables(false);
        spec.usageMessage().width(HELP_COLUMNS).sortOptions(false);
        spec.parser()
                .expandAtFiles(false)
                .overwrittenOptionsAllowed(true)
                .allowOptionsAsOptionParameters(true)
                .toggleBooleanFlags(false)
                // No word holds a NUL, so an '=' stays part of its option's value.
                .separator("\0");
        options.forEach(option -> spec.addOption(specOf(option)));
        spec.addPositional(PositionalParamSpec.builder()
                .index("0..*")
                .arity("0..*")
                .type(String[].class)
                .hidden(true)
                .parameterConsumer((words, positional, command) -> takeOperands(words))
                .build());
        line = new CommandLine(spec);
    }

    Arguments parse(List<String> words) {
        int dashes = words.indexOf(DASHES);
        given.clear();
        operands.clear();
        try {
            line.parseArgs((dashes < 0 ? words : words.subList(0, dashes)).toArray(String[]::new));
        } catch (MissingParameterException e) {
            String name = ((OptionSpec) e.getMissing().get(0)).longestName();
            throw new UsageError("option requires an argument -- '" + name.substring(1) + "'");
        } catch (UnmatchedArgumentException e) {
            throw unknown(e.getUnmatched().get(0));
        } catch (ParameterException e) {
            // picocli wraps what the setter throws.
            Limit.OPTIONS.check(given.size());
            throw e.getCause() instanceof UsageError cause ? cause : new UsageError(String.valueOf(e.getMessage()));
        }
        return new Arguments(
                List.copyOf(given),
                List.copyOf(operands),
                dashes < 0 ? Optional.empty() : Optional.of(List.copyOf(words.subList(dashes + 1, words.size()))));
    }

    String optionList() {
        line.setSeparator(" ");
        return new Help(line.getCommandSpec(), Help.defaultColorScheme(Help.Ansi.OFF)).optionList();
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
                        given.add(new Arguments.Given(option, isFlag ? "" : String.valueOf(value)));
                        Limit.OPTIONS.check(given.size());
                        return value;
                    }
                })
                .build();
    }

    /** Takes a whole run at once: picocli copies the rest of the line for each operand that it takes itself. */
    private void takeOperands(List<String> lastFirst) {
        int taken = 0;
        while (!lastFirst.isEmpty() && !isOption(lastFirst.get(lastFirst.size() - 1))) {
            operands.add(lastFirst.remove(lastFirst.size() - 1));
            taken++;
        }
        if (taken == 0) {
            throw unknown(lastFirst.get(lastFirst.size() - 1));
        }
    }

    private static boolean isOption(String word) {
        return word.length() > 1 && word.startsWith("-");
    }

    private static UsageError unknown(String word) {
        return new UsageError(
                word.startsWith(DASHES)
                        ? "unrecognized option '" + word + "'"
                        : "invalid option -- '" + Character.toString(word.codePointAt(isOption(word) ? 1 : 0)) + "'");
    }
}
