package org.partita.core.syntax;

import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.stream.Stream;

/** What a command takes. Options may follow operands, and every command has --help and --version. */
public final class Syntax {
    public static final Option HELP = Option.flag("--help", "Show this help");
    public static final Option VERSION = Option.flag("--version", "Show the version");
    private static final int MOST_IDLE_PARSERS = 16;

    private final String name;
    private final String summary;
    private final String usage;
    private final List<Option> options;
    private OptionalInt operandsBeforeCommand = OptionalInt.empty();
    /** A picocli model is slow to build and holds the state of a parse, so each is lent out and used again. */
    private final Queue<Parser> idle = new ArrayBlockingQueue<>(MOST_IDLE_PARSERS);

    /**
     * Declares a command.
     *
     * @param summary what the command does, for --help
     * @param usage whole lines, printed as they are after a usage error and at the top of --help
     */
    public Syntax(String name, String summary, String usage, List<Option> options) {
        this.name = name;
        this.summary = summary;
        this.usage = usage;
        this.options = Stream.concat(options.stream(), Stream.of(HELP, VERSION)).toList();
    }

    /** For a command that runs another: after this many operands, the next and all that follow are the other's. */
    public Syntax endingInCommand(int operands) {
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
        return usage + "\n" + summary + "\n\n" + new Parser(options).optionList();
    }

    /** Throws a {@link UsageError} that is worded as getopt words it. */
    public Arguments parse(List<String> words) {
        Parser parser = Objects.requireNonNullElseGet(idle.poll(), () -> new Parser(options));
        Arguments arguments = parser.parse(
                operandsBeforeCommand.isPresent()
                        ? CommandStart.marked(words, options, operandsBeforeCommand.getAsInt())
                        : words);
        idle.offer(parser);
        return arguments;
    }
}
