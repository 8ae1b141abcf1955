package org.partita.commands.pbsfs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.TerminalText;
import org.partita.core.api.FairshareTreeReport;

/** Prints a fairshare tree in the layouts of PBS's pbsfs. */
final class FairshareTreePrinter {
    private static final int INDENT = 5;

    private final FairshareTreeReport report;
    private final OutputPrinter out;
    private final Map<String, FairshareTreeReport.Entry> byName = new HashMap<>();

    FairshareTreePrinter(FairshareTreeReport report, OutputPrinter out) {
        this.report = report;
        this.out = out;
        report.tree().forEach(entry -> byName.put(entry.name(), entry));
    }

    void printTable() {
        line("Fairshare usage units are in: %s", report.fairshareUsageRes());
        for (FairshareTreeReport.Entry each : report.tree()) {
            line(
                    "%-10s: Grp: %-6d cgrp: %-4d Shares: %-6d Usage: %-6s Perc: %6.3f%%",
                    name(each),
                    parentId(each),
                    each.id(),
                    each.shares(),
                    formatRounded(each.usage()),
                    100 * each.fairsharePerc());
        }
    }

    void printTree() {
        for (FairshareTreeReport.Entry each : report.tree()) {
            line("%s%s(%d)", " ".repeat(Math.max(1, INDENT * (pathFromRoot(each).size() - 1))), name(each), each.id());
        }
    }

    void printEntity(FairshareTreeReport.Entry entity) {
        line("fairshare entity: %s", name(entity));
        line("Resgroup\t\t: %d", parentId(entity));
        line("cresgroup\t\t: %d", entity.id());
        line("Shares\t\t\t: %d", entity.shares());
        line("Percentage\t\t: %f%%", 100 * entity.fairsharePerc());
        line("fairshare_tree_usage\t: %f", entity.fairshareTreeUsage());
        line("usage\t\t\t: %s (%s)", formatRounded(entity.usage()), report.fairshareUsageRes());
        line("usage/perc\t\t: %s", usagePerShare(entity));
        line("Path from root: ");
        for (FairshareTreeReport.Entry step : pathFromRoot(entity)) {
            line(
                    "%-10s: %5d %10s / %5.3f = %s",
                    name(step), step.id(), formatRounded(step.usage()), step.fairsharePerc(), usagePerShare(step));
        }
    }

    private Deque<FairshareTreeReport.Entry> pathFromRoot(FairshareTreeReport.Entry entry) {
        Deque<FairshareTreeReport.Entry> path = new ArrayDeque<>();
        for (FairshareTreeReport.Entry step = entry; step != null; step = byName.get(step.parent())) {
            path.addFirst(step);
        }
        return path;
    }

    private int parentId(FairshareTreeReport.Entry entry) {
        FairshareTreeReport.Entry parent = byName.get(entry.parent());
        return parent == null ? -1 : parent.id();
    }

    private static String name(FairshareTreeReport.Entry entry) {
        return TerminalText.escapeControls(entry.name());
    }

    private static String usagePerShare(FairshareTreeReport.Entry entry) {
        return entry.fairsharePerc() == 0 ? "inf" : formatRounded(entry.usage() / entry.fairsharePerc());
    }

    /** Rounds a half to even, as C does. */
    private static String formatRounded(double number) {
        return String.format(Locale.ROOT, "%.0f", Math.rint(number));
    }

    private void line(String format, Object... values) {
        out.line(String.format(Locale.ROOT, format, values));
    }
}
