package org.partita.server.report;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;
import org.partita.server.rest.http.Parameter;

/** Who held how much of a resource. */
record UsageReport(Occupancy occupancy, Installed installed) implements Reporter {
    @Override
    public String kind() {
        return "usage";
    }

    @Override
    public String summary() {
        return "Resource-hours, and their share of the installed machine";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(Key.BY, Inquiry.PER, Measure.RESOURCE);
    }

    @Override
    public Future<Report> make(Inquiry inquiry) {
        Key by = inquiry.find(Key.BY).orElse(Key.USER);
        Periods periods = inquiry.periods(inquiry.find(Inquiry.PER));
        Measure measure = Measure.of(inquiry);
        Map<Key, String> only =
                inquiry.onlyUser().map(user -> Map.of(Key.USER, user)).orElse(Map.of());
        return installed
                .hours(periods, measure)
                .compose(machine -> occupancy
                        .sums(periods, List.of(by.column()), measure, only)
                        .map(new Sheet<Occupancy.Sum>(kind(), periods)
                                .period(Occupancy.Sum::period)
                                .text(by.text(), sum -> sum.keys().get(0))
                                .onlyOf(inquiry.onlyUser())
                                .number("hours", Heading.Unit.HOURS, Occupancy.Sum::hours)
                                .number(
                                        "share",
                                        Heading.Unit.PERCENT,
                                        sum -> 100 * sum.hours() / machine.getOrDefault(sum.period(), Double.NaN))
                                .number("charged_hours", Heading.Unit.HOURS, sum -> sum.hours() - sum.free())
                                .number("free_hours", Heading.Unit.HOURS, Occupancy.Sum::free)
                                .number("rated_hours", Heading.Unit.HOURS, Occupancy.Sum::rated)
                                .number("borrowed_hours", Heading.Unit.HOURS, Occupancy.Sum::borrowed)::of));
    }
}
