package org.partita.commands.partita;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.SectionPrinter;
import org.partita.commands.layout.SentenceFormat;
import org.partita.core.api.PolicyReport;
import org.partita.core.explain.PassStatistics;

/** Prints the output of partita policy. */
final class SchedulerPolicyPrinter {
    private SchedulerPolicyPrinter() {}

    static void print(CommandContext context, PolicyReport report) {
        SectionPrinter sections = new SectionPrinter(context.out());
        sections.print("Scheduler", report.scheduler() + (report.scheduling() ? "" : ", with scheduling turned off"));
        sections.print(
                "Serves", report.partitions().isEmpty() ? "no partition" : String.join(", ", report.partitions()));
        sections.print("Comment", Stream.ofNullable(report.comment()).toList());
        sections.print("Set", settings(report, false));
        sections.print("Defaults", settings(report, true));
        PassStatistics passes = report.passes();
        if (passes == null) {
            sections.print("Passes", "unknown: " + report.noPasses());
        } else {
            print(sections, passes, context.zone());
        }
    }

    private static List<String> settings(PolicyReport report, boolean defaults) {
        return report.settings().stream()
                .filter(setting -> setting.source().equals(PolicyReport.DEFAULT) == defaults)
                .map(setting ->
                        setting.name() + " = " + setting.value() + (defaults ? "" : " (on " + setting.source() + ")"))
                .toList();
    }

    private static void print(SectionPrinter sections, PassStatistics passes, ZoneId zone) {
        sections.print(
                "Passes",
                passes.passes() + " since " + SentenceFormat.time(passes.since(), zone) + "; " + passes.cutShort()
                        + " cut short");
        PassStatistics.RecentPasses recent = passes.recent();
        if (recent != null) {
            PassStatistics.PassSummary last = recent.last();
            String over = " over the last " + recent.count();
            sections.print(
                    "Latest",
                    "at " + SentenceFormat.time(last.at(), zone) + ", in " + millis(last.micros()) + ": "
                            + last.waiting()
                            + " waiting, " + last.depth() + " tried, " + last.starts() + " started, "
                            + SentenceFormat.count(last.topJobs(), "top job"));
            sections.print(
                    "Time",
                    "median " + millis(recent.micros().median()) + ", most "
                            + millis(recent.micros().most()) + over);
            sections.print(
                    "Depth",
                    "median " + SentenceFormat.count(recent.depth().median(), "job") + " tried, most "
                            + recent.depth().most() + over);
        }
        List<String> refusals = new ArrayList<>();
        refusals.add(
                passes.refused().values().stream().mapToLong(Long::longValue).sum() + " of "
                        + SentenceFormat.count(passes.proposed(), "start") + " proposed");
        passes.refused().forEach((kind, count) -> refusals.add("  " + kind + ": " + count));
        sections.print("Refused", refusals);
    }

    private static String millis(long micros) {
        return String.format(Locale.ROOT, "%.1f ms", (double) micros / 1000);
    }
}
