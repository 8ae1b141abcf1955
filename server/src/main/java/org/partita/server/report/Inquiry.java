package org.partita.server.report;

import java.time.ZoneId;
import java.util.Optional;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Caller;
import org.partita.server.rest.http.Parameter;

/**
 * What a report is asked for, and by whom.
 *
 * @param given the value of each parameter that was given
 * @param state the read view
 */
public record Inquiry(Given given, Caller caller, Role role, ClusterState state, ZoneId zone, long now) {
    private static final AttributeType<Moment> MOMENT =
            AttributeType.parsed(Moment.EXPECTED, Moment::parse, Moment::text);

    public static final Parameter<Moment> FROM =
            moment("from", "Where it begins; by default, with the month in which it ends");
    public static final Parameter<Moment> TO =
            moment("to", "Where it ends; a day, month or year is included. By default, now");
    public static final Parameter<Period> PER = Parameter.of(
            "per", AttributeType.choice(Period.class, Period::text), "Give each such period rows of its own");

    /** Reads a request's parameters. */
    public interface Given {
        <T> Optional<T> find(Parameter<T> parameter);
    }

    public static Parameter<Moment> moment(String name, String help) {
        return Parameter.of(name, MOMENT, help);
    }

    public <T> Optional<T> find(Parameter<T> parameter) {
        return given.find(parameter);
    }

    /** The time that it covers, none of which is still to come, divided as {@link #PER} says if it is asked to be. */
    public Periods periods(Optional<Period> per) {
        long asked = find(TO).map(moment -> moment.end(zone)).orElse(now);
        long to = Math.min(asked, now);
        long from = find(FROM).map(moment -> moment.start(zone)).orElseGet(() -> Period.MONTH.startOf(to - 1, zone));
        if (from > to) {
            throw ErrorCode.BAD_VALUE.because(from > now ? "from is in the future" : "from is later than to");
        }
        return Periods.of(from, to, per, zone);
    }

    /** The one user whose jobs the caller may see; nothing if they may see everyone's. */
    public Optional<String> onlyUser() {
        return new JobVisibility(state, caller.asOwner(), role).onlyUser();
    }
}
