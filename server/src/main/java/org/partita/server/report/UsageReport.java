package org.partita.server.report;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;
import org.partita.core.resource.BuiltIn;
import org.partita.server.rest.http.Parameter;

/** Who held how much of a resource. */
record UsageReport(Occupancy occupancy) implements Reporter {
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
        return List.of(Key.BY, Inquiry.PER);
    }

    @Override
    public Future<Report> make(Inquiry inquiry) {
        Key by = inquiry.find(Key.BY).orElse(Key.USER);
        Periods periods = inquiry.periods(inquiry.find(Inquiry.PER));
        Map<String, String> only =
                inquiry.onlyUser().map(user -> Map.of(Key.USER.column(), user)).orElse(Map.of());
        Sheet<Occupancy.Sum> sheet = new Sheet<Occupancy.Sum>(kind(), periods)
                .period(Occupancy.Sum::period)
                .text(by.text(), Occupancy.Sum::key)
                .number("hours", Heading.Unit.HOURS, Occupancy.Sum::hours)
                .number("charged_hours", Heading.Unit.HOURS, sum -> sum.hours() - sum.free())
                .number("free_hours", Heading.Unit.HOURS, Occupancy.Sum::free)
                .number("rated_hours", Heading.Unit.HOURS, Occupancy.Sum::rated)
                .number("borrowed_hours", Heading.Unit.HOURS, Occupancy.Sum::borrowed);
        return occupancy.sums(periods, by.column(), BuiltIn.NCPUS, only).map(sheet::of);
    }
}
