package org.partita.local;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.partita.core.home.Home;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "ps", description = "Prints the role, name and pid of each running daemon.")
final class PsCommand implements Runnable {
    @Mixin
    private HomeOption home = new HomeOption();

    @Override
    public void run() {
        System.out.print(table(home.existingHome()));
    }

    static String table(Home home) {
        List<RunningDaemon> daemons = new HomeProcesses(home).daemons();
        int width = daemons.stream()
                .mapToInt(daemon -> daemon.name().length())
                .max()
                .orElse(0);
        return daemons.stream()
                .map(daemon -> String.format(
                        Locale.ROOT,
                        "%-8s  %s%s  %d%n",
                        daemon.role().label(),
                        daemon.name(),
                        " ".repeat(width - daemon.name().length()),
                        daemon.process().pid()))
                .collect(Collectors.joining());
    }
}
