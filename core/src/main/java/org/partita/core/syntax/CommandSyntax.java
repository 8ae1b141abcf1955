package org.partita.core.syntax;

import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.stream.Stream;

/** The options and usage text of a command. Options may follow operands, and every command has --help and --version. */
public final class CommandSyntax {
    public static final Option HELP = Option.flag("--help", "Show this help");
    public static final Option VERSION = Option.flag("--version", "Show the version");
    private static final int MAX_IDLE_PARSERS = 16;

    private final String name;
    private final String summary;
    private final String usage;
    private final List<Option> options;
    private OptionalInt operandsBeforeCommand = OptionalInt.empty();
    /** A pool of parsers for reuse, because a picocli model is slow to build and holds the state of a parse. */
    private final Queue<GetoptParser> idleParsers = new ArrayBlockingQueue<>(MAX_IDLE_PARSERS);

    /**
     * Declares a command.
     *
     * @param summary what the command does, for --help
     * @param usage whole lines, printed as they are after a usage error and at the top of --help
     */
    public CommandSyntax(String name, String summary, String usage, List<Option> options) {
        this.name = name;
        this.summary = summary;
        this.usage = usage;
        this.options = Stream.concat(options.stream(), Stream.of(HELP, VERSION)).toList();
    }

    /**
     * Declares that the command runs another command. After this many operands, the next operand and all that follows
     * belong to the other command.
     */
    public CommandSyntax withTrailingCommand(int operands) {
        operandsBeforeCommand = OptionalInt.of(operands);
        return this;
    }

    public String name() {
        return name;
    }

    public String summary() {
        return summary;
    }

    public List<Option> options() {
        return options;
    }

    public String usage() {
        return usage;
    }

    public String help() {
        return usage + "\n" + summary + "\n\n" + new GetoptParser(options).optionList();
    }

    /** Parses a command line. A wrong one causes a {@link UsageError} with getopt's wording. */
    public Arguments parse(List<String> words) {
        GetoptParser parser = Objects.requireNonNullElseGet(idleParsers.poll(), () -> new GetoptParser(options));
        Arguments arguments = parser.parse(
                operandsBeforeCommand.isPresent()
                        ? TrailingCommandFinder.insertDashes(words, options, operandsBeforeCommand.getAsInt())
                        : words);
        idleParsers.offer(parser);
        return arguments;
    }
}
