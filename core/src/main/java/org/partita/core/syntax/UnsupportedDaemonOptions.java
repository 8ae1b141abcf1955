package org.partita.core.syntax;

import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Adds to a daemon's command line the options of the OpenPBS daemon of the same name that Partita does not support.
 * They are hidden from the help.
 */
public record UnsupportedDaemonOptions(CommandLine command) {
    /**
     * Accepts these options and prints a warning for each use. An option is written as in a usage line: "-n" or "-a
     * SECONDS".
     */
    public UnsupportedDaemonOptions ignoreWithWarning(String why, String... options) {
        for (String option : options) {
            add(
                    option,
                    () -> command.getErr()
                            .println(command.getCommandName() + ": warning: " + nameOf(option)
                                    + " has no effect in Partita: " + why));
        }
        return this;
    }

    public UnsupportedDaemonOptions refuse(String why, String option) {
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
