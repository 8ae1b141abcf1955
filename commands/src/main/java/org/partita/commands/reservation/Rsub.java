package org.partita.commands.reservation;

import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.core.api.Api;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** pbs_rsub. */
public final class Rsub implements Command {
    private static final long QMOVE_WAIT_SECONDS = -10;
    private static final Option RULE =
            Option.valued("-r", "rrule", "Repeat by this iCalendar rule, in the zone $PBS_TZID");
    private static final Option SERVER = Option.valued("-q", "@server", "This cluster's server");
    private static final Option EARLIEST =
            Option.flag("--earliest", "Take the first slot of this duration in any partition");
    private static final Option HOSTS = Option.flag("--hosts", "Reserve the hosts that follow for maintenance");
    private static final Option JOB = Option.valued("--job", "job", "Reserve what this running job has");
    private static final Syntax SYNTAX = new Syntax(
            "pbs_rsub",
            "Reserves resources, in whichever partition has room. Give two of -R, -E and -D.\nWith a negative -I, a request that is still unconfirmed after so long is deleted.",
            """
        usage: pbs_rsub [-I seconds] [-m mail_points] [-M mail_list]
                        [-N reservation_name] [-u user_list] [-g group_list]
                        [-U auth_user_list] [-G auth_group_list] [-H auth_host_list]
                        [-R start_time] [-E end_time] [-D duration] [-q destination]
                        [-r rrule_expression] [-W otherattributes=value...]
                        -l resource_list | --hosts host1 [... hostn]
               pbs_rsub --version
        """,
            RequestOptions.and(RULE, SERVER, EARLIEST, HOSTS, JOB));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Arguments arguments = call.arguments();
        RequestOptions options = new RequestOptions(call);
        if (arguments.has(HOSTS) == arguments.operands().isEmpty()) {
            throw new UsageError(
                    arguments.has(HOSTS)
                            ? "--hosts needs at least one host"
                            : "unexpected operand " + arguments.operands().get(0));
        }
        arguments.all(SERVER).forEach(destination -> requireThisServer(call, destination));
        String zone = arguments.has(RULE) ? call.invocation().environment().getOrDefault("PBS_TZID", "") : null;
        if (zone != null && zone.isBlank()) {
            call.error("pbs_rsub error: a valid PBS_TZID timezone environment variable is required.\n");
            return Next.exit(2);
        }
        ReservationRequest request = new ReservationRequest(
                options.start(),
                options.end(),
                options.duration(),
                arguments.has(EARLIEST),
                arguments.last(RULE).orElse(null),
                zone,
                options.attributes(),
                options.resources(),
                arguments.has(HOSTS) ? arguments.operands() : null,
                ownJob(call, options.qmove()),
                ownJob(call, arguments.last(JOB).orElse(null)));
        long wait = options.waitSeconds().orElse(request.qmove() == null ? 0 : QMOVE_WAIT_SECONDS);
        if (request.qmove() != null && wait >= 0) {
            throw new Failure(2, "-I <timeout> value must be negative when used with -Wqmove option.");
        }
        return VerdictWait.start(
                call, call.server().read(Request.post(Api.RESERVATIONS, request), ReservationVerdict.class), wait);
    }

    private static void requireThisServer(Call call, String destination) {
        if (!destination.startsWith("@")) {
            throw new UsageError("illegal -q value: format \"@server\"");
        }
        Destination.requireServer(call.server(), destination.substring(1));
    }

    private static @Nullable String ownJob(Call call, @Nullable String id) {
        if (id != null && !Destination.isOfServer(call.server(), id)) {
            throw ErrorCode.UNKNOWN_JOB.about(id);
        }
        return id;
    }
}
