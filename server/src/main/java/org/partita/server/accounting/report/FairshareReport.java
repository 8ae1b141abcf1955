package org.partita.server.accounting.report;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.policy.FairshareEntity;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.report.ReportColumn.Unit;
import org.partita.core.report.ReportTable;
import org.partita.core.state.ClusterState;
import org.partita.server.accounting.report.ResourceHoursQuery.Sum;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.http.RestParameter;

/** Reports each current fairshare tree, with each branch's share of its scheduler's rated hours. */
record FairshareReport(ResourceHoursQuery query) {
    static final String KIND = "fairshare";
    static final RestParameter<String> SCHEDULER =
            RestParameter.of("scheduler", AttributeType.TEXT, "Only this one's tree");

    /** The hours of a group or an entity in one period, and those of its whole tree. */
    private record ShareRow(int period, String tree, FairshareNode node, double hours, double all) {}

    Future<ReportTable> generate(ReportRequest request) {
        if (request.onlyUser().isPresent()) {
            throw ErrorCode.UNAUTHORIZED.because("this report shows others' usage, and query_other_jobs is false");
        }
        ReportPeriods periods = request.periods();
        List<Sched> scheds = treeOwners(request);
        List<String> columns = new ArrayList<>(List.of("scheduler"));
        scheds.stream()
                .flatMap(sched -> entityKeys(sched).stream())
                .distinct()
                .forEach(key -> columns.add(key.column()));
        ReportTableBuilder<ShareRow> table = new ReportTableBuilder<ShareRow>(KIND, periods)
                .period(ShareRow::period)
                .text("scheduler", ShareRow::tree)
                .text("entity", row -> row.node().name())
                .text("parent", row -> row.node().parent().orElseThrow().name())
                .number("shares", Unit.COUNT, row -> row.node().shares())
                .number("target", Unit.PERCENT, row -> 100 * row.node().target())
                .number("delivered", Unit.PERCENT, row -> 100 * row.hours() / row.all())
                .number("rated_hours", Unit.HOURS, ShareRow::hours);
        return query.sums(periods, columns, ReportResource.of(request), Map.of())
                .map(sums -> {
                    List<ShareRow> lines = new ArrayList<>();
                    for (Sched sched : scheds) {
                        FairshareTree tree = FairshareTree.of(request.state(), sched, request.now());
                        addTree(lines, tree, sched, columns, sums, periods);
                    }
                    lines.sort(Comparator.comparingInt(ShareRow::period));
                    return table.build(lines);
                });
    }

    /** Returns the schedulers that have a tree of their own, or the owner of the requested scheduler's tree. */
    private static List<Sched> treeOwners(ReportRequest request) {
        ClusterState state = request.state();
        return request.find(SCHEDULER)
                .map(name -> Stream.of((Sched) ConfigLookup.require(state, ObjectKind.SCHED, name)))
                .orElseGet(state::scheds)
                .map(Sched::fairshareTreeName)
                .distinct()
                .flatMap(tree -> state.sched(tree).stream())
                .toList();
    }

    private static List<ReportGroupKey> entityKeys(Sched sched) {
        return switch (sched.settings().get(PolicyAttributes.FAIRSHARE_ENTITY)) {
            case USER -> List.of(ReportGroupKey.USER);
            case GROUP -> List.of(ReportGroupKey.GROUP);
            case GROUP_AND_USER -> List.of(ReportGroupKey.GROUP, ReportGroupKey.USER);
            case ACCOUNT -> List.of(ReportGroupKey.ACCOUNT);
            case PROJECT -> List.of(ReportGroupKey.PROJECT);
            case QUEUE -> List.of(ReportGroupKey.QUEUE);
        };
    }

    private static void addTree(
            List<ShareRow> lines,
            FairshareTree tree,
            Sched sched,
            List<String> columns,
            List<Sum> sums,
            ReportPeriods periods) {
        Map<FairshareNode, double[]> hours = new HashMap<>();
        for (Sum sum : sums) {
            if (!sched.name().equals(sum.keys().get(0))) {
                continue;
            }
            String entity = entityKeys(sched).stream()
                    .map(key -> Objects.requireNonNullElse(
                            sum.keys().get(columns.indexOf(key.column())), FairshareEntity.NONE))
                    .collect(Collectors.joining(":"));
            for (FairshareNode node : tree.of(entity).path()) {
                hours.computeIfAbsent(node, absent -> new double[periods.count()])[sum.period()] += sum.rated();
            }
            InputLimit.REPORT_ROWS.check((long) hours.size() * periods.count());
        }
        double[] none = new double[periods.count()];
        double[] all = hours.getOrDefault(tree.root(), none);
        for (FairshareNode node : descendants(tree.root()).toList()) {
            for (int period = 0; period < all.length; period++) {
                lines.add(
                        new ShareRow(period, sched.name(), node, hours.getOrDefault(node, none)[period], all[period]));
            }
            ReportTableBuilder.requireWithinRowLimit(lines);
        }
    }

    private static Stream<FairshareNode> descendants(FairshareNode group) {
        return group.children().stream().flatMap(child -> Stream.concat(Stream.of(child), descendants(child)));
    }
}
