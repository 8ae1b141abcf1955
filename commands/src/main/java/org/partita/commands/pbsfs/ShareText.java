package org.partita.commands.pbsfs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Lines;
import org.partita.core.api.ShareReport;

/** A fairshare tree in the layouts of PBS's pbsfs. */
final class ShareText {
    private static final int INDENT = 5;

    private final ShareReport report;
    private final Printer out;
    private final Map<String, ShareReport.Standing> byName = new HashMap<>();

    ShareText(ShareReport report, Printer out) {
        this.report = report;
        this.out = out;
        report.tree().forEach(standing -> byName.put(standing.name(), standing));
    }

    void table() {
        line("Fairshare usage units are in: %s", report.fairshareUsageRes());
        for (ShareReport.Standing each : report.tree()) {
            line(
                    "%-10s: Grp: %-6d cgrp: %-4d Shares: %-6d Usage: %-6s Perc: %6.3f%%",
                    name(each),
                    parentId(each),
                    each.id(),
                    each.shares(),
                    whole(each.usage()),
                    100 * each.fairsharePerc());
        }
    }

    void tree() {
        for (ShareReport.Standing each : report.tree()) {
            line("%s%s(%d)", " ".repeat(Math.max(1, INDENT * (path(each).size() - 1))), name(each), each.id());
        }
    }

    void entity(ShareReport.Standing entity) {
        line("fairshare entity: %s", name(entity));
        line("Resgroup\t\t: %d", parentId(entity));
        line("cresgroup\t\t: %d", entity.id());
        line("Shares\t\t\t: %d", entity.shares());
        line("Percentage\t\t: %f%%", 100 * entity.fairsharePerc());
        line("fairshare_tree_usage\t: %f", entity.fairshareTreeUsage());
        line("usage\t\t\t: %s (%s)", whole(entity.usage()), report.fairshareUsageRes());
        line("usage/perc\t\t: %s", usagePerShare(entity));
        line("Path from root: ");
        for (ShareReport.Standing step : path(entity)) {
            line(
                    "%-10s: %5d %10s / %5.3f = %s",
                    name(step), step.id(), whole(step.usage()), step.fairsharePerc(), usagePerShare(step));
        }
    }

    private Deque<ShareReport.Standing> path(ShareReport.Standing standing) {
        Deque<ShareReport.Standing> path = new ArrayDeque<>();
        for (ShareReport.Standing step = standing; step != null; step = byName.get(step.parent())) {
            path.addFirst(step);
        }
        return path;
    }

    private int parentId(ShareReport.Standing standing) {
        ShareReport.Standing parent = byName.get(standing.parent());
        return parent == null ? -1 : parent.id();
    }

    private static String name(ShareReport.Standing standing) {
        return Lines.visible(standing.name());
    }

    private static String usagePerShare(ShareReport.Standing standing) {
        return standing.fairsharePerc() == 0 ? "inf" : whole(standing.usage() / standing.fairsharePerc());
    }

    /** Rounds a half to even, as C does. */
    private static String whole(double number) {
        return String.format(Locale.ROOT, "%.0f", Math.rint(number));
    }

    private void line(String format, Object... values) {
        out.line(String.format(Locale.ROOT, format, values));
    }
}
