package org.partita.server.accounting.report;

import java.time.ZoneId;
import java.util.Optional;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.state.ClusterState;
import org.partita.server.http.RestParameter;
import org.partita.server.state.AuthenticatedCaller;

/**
 * A request for a report, with its caller.
 *
 * @param parameters the values of the parameters that the request has
 * @param state the read view
 */
public record ReportRequest(
        ParameterSource parameters, AuthenticatedCaller caller, Role role, ClusterState state, ZoneId zone, long now) {
    private static final AttributeType<ReportDate> MOMENT =
            AttributeType.parsed(ReportDate.EXPECTED, ReportDate::parse, ReportDate::text);

    public static final RestParameter<ReportDate> FROM =
            timeParameter("from", "Where it begins; by default, with the month in which it ends");
    public static final RestParameter<ReportDate> TO =
            timeParameter("to", "Where it ends; a day, month or year is included. By default, now");
    public static final RestParameter<CalendarPeriod> PER = RestParameter.of(
            "per",
            AttributeType.choice(CalendarPeriod.class, CalendarPeriod::text),
            "Give each such period rows of its own");

    /** Reads a request's parameters. */
    public interface ParameterSource {
        <T> Optional<T> find(RestParameter<T> parameter);
    }

    public static RestParameter<ReportDate> timeParameter(String name, String help) {
        return RestParameter.of(name, MOMENT, help);
    }

    public <T> Optional<T> find(RestParameter<T> parameter) {
        return parameters.find(parameter);
    }

    /** Returns the time range of the report, divided into the periods that {@link #PER} asks for. */
    ReportPeriods periods() {
        return periods(find(PER));
    }

    /** Returns the time range of the report, cut off at the present and divided into the given periods. */
    public ReportPeriods periods(Optional<CalendarPeriod> per) {
        long asked = find(TO).map(date -> date.end(zone)).orElse(now);
        long to = Math.min(asked, now);
        long from =
                find(FROM).map(date -> date.start(zone)).orElseGet(() -> CalendarPeriod.MONTH.startOf(to - 1, zone));
        if (from > to) {
            throw ErrorCode.BAD_VALUE.because(from > now ? "from is in the future" : "from is later than to");
        }
        return ReportPeriods.of(from, to, per, zone);
    }

    /** Returns the only user whose jobs the caller may see, or empty if the caller may see everyone's. */
    public Optional<String> onlyUser() {
        return new JobVisibility(state, caller.asOwner(), role).onlyUser();
    }
}
