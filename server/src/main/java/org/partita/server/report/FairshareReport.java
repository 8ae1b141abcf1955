package org.partita.server.report;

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
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.fairshare.Share;
import org.partita.core.fairshare.Standings;
import org.partita.core.policy.Entity;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.config.Lookup;
import org.partita.server.rest.http.Parameter;

/** Each fairshare tree as it is now, with the part of its scheduler's rated hours that every branch got. */
record FairshareReport(Occupancy occupancy) implements Reporter {
    private static final String SCHEDULER_COLUMN = "scheduler";
    private static final Parameter<String> SCHEDULER =
            Parameter.of("scheduler", AttributeType.TEXT, "Only this one's tree");

    /** A group or an entity in one period, with the hours of its whole tree. */
    private record Line(int period, String tree, Share share, double hours, double all) {}

    @Override
    public String kind() {
        return "fairshare";
    }

    @Override
    public String summary() {
        return "The target share of each group and entity against the share that it got";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(SCHEDULER, Inquiry.PER, Measure.RESOURCE);
    }

    @Override
    public Future<Report> make(Inquiry inquiry) {
        if (inquiry.onlyUser().isPresent()) {
            throw ErrorCode.UNAUTHORIZED.because("this report shows others' usage, and query_other_jobs is false");
        }
        Periods periods = inquiry.periods(inquiry.find(Inquiry.PER));
        List<Sched> scheds = owners(inquiry);
        List<String> columns = Stream.concat(
                        Stream.of(SCHEDULER_COLUMN),
                        scheds.stream().flatMap(sched -> keys(sched).stream()).map(Key::column))
                .distinct()
                .toList();
        Sheet<Line> sheet = new Sheet<Line>(kind(), periods)
                .period(Line::period)
                .text("scheduler", Line::tree)
                .text("entity", line -> line.share().name())
                .text("parent", line -> line.share().parent().orElseThrow().name())
                .number("shares", Heading.Unit.COUNT, line -> line.share().shares())
                .number(
                        "target",
                        Heading.Unit.PERCENT,
                        line -> 100 * line.share().target())
                .number("delivered", Heading.Unit.PERCENT, line -> 100 * line.hours() / line.all())
                .number("rated_hours", Heading.Unit.HOURS, Line::hours);
        return occupancy.sums(periods, columns, Measure.of(inquiry), Map.of()).map(sums -> {
            List<Line> lines = new ArrayList<>();
            for (Sched sched : scheds) {
                List<Occupancy.Sum> own = sums.stream()
                        .filter(sum -> sched.name().equals(sum.keys().get(0)))
                        .toList();
                addTree(lines, Standings.of(inquiry.state(), sched, inquiry.now()), sched, columns, own, periods);
            }
            lines.sort(Comparator.comparingInt(Line::period));
            return sheet.of(lines);
        });
    }

    /** The schedulers that have a tree of their own, or the one whose tree is asked for. */
    private static List<Sched> owners(Inquiry inquiry) {
        ClusterState state = inquiry.state();
        return inquiry.find(SCHEDULER)
                .map(name -> Stream.of((Sched) Lookup.require(state, Kind.SCHED, name)))
                .orElseGet(state::scheds)
                .map(Sched::tree)
                .distinct()
                .flatMap(tree -> state.sched(tree).stream())
                .toList();
    }

    private static List<Key> keys(Sched sched) {
        return switch (sched.settings().get(PolicyAttributes.FAIRSHARE_ENTITY)) {
            case USER -> List.of(Key.USER);
            case GROUP -> List.of(Key.GROUP);
            case GROUP_AND_USER -> List.of(Key.GROUP, Key.USER);
            case ACCOUNT -> List.of(Key.ACCOUNT);
            case PROJECT -> List.of(Key.PROJECT);
            case QUEUE -> List.of(Key.QUEUE);
        };
    }

    private static void addTree(
            List<Line> lines,
            Standings tree,
            Sched sched,
            List<String> columns,
            List<Occupancy.Sum> sums,
            Periods periods) {
        Map<Share, double[]> hours = new HashMap<>();
        for (Occupancy.Sum sum : sums) {
            String entity = keys(sched).stream()
                    .map(key -> Objects.requireNonNullElse(sum.keys().get(columns.indexOf(key.column())), Entity.NONE))
                    .collect(Collectors.joining(":"));
            for (Share share : tree.of(entity).path()) {
                hours.computeIfAbsent(share, absent -> new double[periods.count()])[sum.period()] += sum.rated();
            }
            Limit.REPORT_ROWS.check((long) hours.size() * periods.count());
        }
        double[] none = new double[periods.count()];
        double[] all = hours.getOrDefault(tree.root(), none);
        for (Share share : below(tree.root()).toList()) {
            for (int period = 0; period < all.length; period++) {
                lines.add(new Line(period, sched.name(), share, hours.getOrDefault(share, none)[period], all[period]));
            }
            Sheet.withinLimit(lines);
        }
    }

    private static Stream<Share> below(Share group) {
        return group.children().stream().flatMap(child -> Stream.concat(Stream.of(child), below(child)));
    }
}
