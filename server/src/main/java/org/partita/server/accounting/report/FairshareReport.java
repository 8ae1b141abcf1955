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
import org.partita.core.report.ReportColumn;
import org.partita.core.report.ReportTable;
import org.partita.core.state.ClusterState;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.http.RestParameter;

/** Reports each current fairshare tree, with each branch's share of its scheduler's rated hours. */
record FairshareReport(ResourceHoursQuery resourceHoursQuery) implements ReportGenerator {
    private static final String SCHEDULER_COLUMN = "scheduler";
    private static final RestParameter<String> SCHEDULER =
            RestParameter.of("scheduler", AttributeType.TEXT, "Only this one's tree");

    /** The hours of a group or an entity in one period, and those of its whole tree. */
    private record ShareRow(int period, String tree, FairshareNode fairshareNode, double hours, double all) {}

    @Override
    public String kind() {
        return "fairshare";
    }

    @Override
    public String summary() {
        return "The target share of each group and entity against the share that it got";
    }

    @Override
    public List<RestParameter<?>> parameters() {
        return List.of(SCHEDULER, ReportRequest.PER, ReportResource.RESOURCE);
    }

    @Override
    public Future<ReportTable> generate(ReportRequest reportRequest) {
        if (reportRequest.onlyUser().isPresent()) {
            throw ErrorCode.UNAUTHORIZED.because("this report shows others' usage, and query_other_jobs is false");
        }
        ReportPeriods periods = reportRequest.periods(reportRequest.find(ReportRequest.PER));
        List<Sched> scheds = treeOwners(reportRequest);
        List<String> columns = Stream.concat(
                        Stream.of(SCHEDULER_COLUMN),
                        scheds.stream()
                                .flatMap(sched -> entityKeys(sched).stream())
                                .map(ReportGroupKey::column))
                .distinct()
                .toList();
        ReportTableBuilder<ShareRow> reportTableBuilder = new ReportTableBuilder<ShareRow>(kind(), periods)
                .period(ShareRow::period)
                .text("scheduler", ShareRow::tree)
                .text("entity", shareRow -> shareRow.fairshareNode().name())
                .text(
                        "parent",
                        shareRow ->
                                shareRow.fairshareNode().parent().orElseThrow().name())
                .number(
                        "shares",
                        ReportColumn.Unit.COUNT,
                        shareRow -> shareRow.fairshareNode().shares())
                .number(
                        "target",
                        ReportColumn.Unit.PERCENT,
                        shareRow -> 100 * shareRow.fairshareNode().target())
                .number("delivered", ReportColumn.Unit.PERCENT, shareRow -> 100 * shareRow.hours() / shareRow.all())
                .number("rated_hours", ReportColumn.Unit.HOURS, ShareRow::hours);
        return resourceHoursQuery
                .sums(periods, columns, ReportResource.of(reportRequest), Map.of())
                .map(sums -> {
                    List<ShareRow> lines = new ArrayList<>();
                    for (Sched sched : scheds) {
                        List<ResourceHoursQuery.Sum> own = sums.stream()
                                .filter(sum -> sched.name().equals(sum.keys().get(0)))
                                .toList();
                        addTree(
                                lines,
                                FairshareTree.of(reportRequest.state(), sched, reportRequest.now()),
                                sched,
                                columns,
                                own,
                                periods);
                    }
                    lines.sort(Comparator.comparingInt(ShareRow::period));
                    return reportTableBuilder.build(lines);
                });
    }

    /** Returns the schedulers that have a tree of their own, or the owner of the requested scheduler's tree. */
    private static List<Sched> treeOwners(ReportRequest reportRequest) {
        ClusterState state = reportRequest.state();
        return reportRequest
                .find(SCHEDULER)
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
            List<ResourceHoursQuery.Sum> sums,
            ReportPeriods periods) {
        Map<FairshareNode, double[]> hours = new HashMap<>();
        for (ResourceHoursQuery.Sum sum : sums) {
            String entity = entityKeys(sched).stream()
                    .map(key -> Objects.requireNonNullElse(
                            sum.keys().get(columns.indexOf(key.column())), FairshareEntity.NONE))
                    .collect(Collectors.joining(":"));
            for (FairshareNode fairshareNode : tree.of(entity).path()) {
                hours.computeIfAbsent(fairshareNode, absent -> new double[periods.count()])[sum.period()] +=
                        sum.rated();
            }
            InputLimit.REPORT_ROWS.check((long) hours.size() * periods.count());
        }
        double[] none = new double[periods.count()];
        double[] all = hours.getOrDefault(tree.root(), none);
        for (FairshareNode fairshareNode : descendants(tree.root()).toList()) {
            for (int period = 0; period < all.length; period++) {
                lines.add(new ShareRow(
                        period,
                        sched.name(),
                        fairshareNode,
                        hours.getOrDefault(fairshareNode, none)[period],
                        all[period]));
            }
            ReportTableBuilder.requireWithinRowLimit(lines);
        }
    }

    private static Stream<FairshareNode> descendants(FairshareNode group) {
        return group.children().stream().flatMap(child -> Stream.concat(Stream.of(child), descendants(child)));
    }
}
