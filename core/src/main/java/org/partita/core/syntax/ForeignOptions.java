package org.partita.core.syntax;

import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Teaches a daemon's command line the options of its OpenPBS namesake that it does not act on. Its help leaves them out. */
public record ForeignOptions(CommandLine command) {
    /** Each use is answered with a warning. An option is written as in a usage line: "-n" or "-a SECONDS". */
    public ForeignOptions withoutEffect(String why, String... options) {
        for (String option : options) {
            add(
                    option,
                    () -> command.getErr()
                            .println(command.getCommandName() + ": warning: " + nameOf(option)
                                    + " has no effect in Partita: " + why));
        }
        return this;
    }

    public ForeignOptions refused(String why, String option) {
        add(option, () -> {
            throw new CommandLine.ParameterException(command, nameOf(option) + " is refused: " + why);
        });
        return this;
    }

    private void add(String option, Runnable onUse) {
        boolean isFlag = option.equals(nameOf(option));
        command.getCommandSpec()
                .addOption(OptionSpec.builder(nameOf(option))
                        .type(isFlag ? boolean.class : String.class)
                        .hidden(true)
                        .preprocessor((words, spec, argument, info) -> {
                            onUse.run();
                            return false;
                        })
                        .build());
    }

    private static String nameOf(String option) {
        return option.split(" ", 2)[0];
    }
}
