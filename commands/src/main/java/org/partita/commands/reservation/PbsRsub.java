package org.partita.commands.reservation;

import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The pbs_rsub command, which requests a reservation. */
public final class PbsRsub extends CliCommand {
    private static final long QMOVE_WAIT_SECONDS = -10;
    private static final Option RULE =
            Option.withValue("-r", "rrule", "Repeat by this iCalendar rule, in the zone $PBS_TZID");
    private static final Option SERVER = Option.withValue("-q", "@server", "This cluster's server");
    private static final Option EARLIEST =
            Option.flag("--earliest", "Take the first slot of this duration in any partition");
    private static final Option HOSTS = Option.flag("--hosts", "Reserve the hosts that follow for maintenance");
    private static final Option JOB = Option.withValue("--job", "job", "Reserve what this running job has");

    public PbsRsub() {
        super(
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
                ReservationOptions.sharedOptionsPlus(RULE, SERVER, EARLIEST, HOSTS, JOB));
    }

    @Override
    public NextStep run(CommandContext context) {
        Arguments arguments = context.arguments();
        ReservationOptions options = new ReservationOptions(context);
        if (arguments.has(HOSTS) == arguments.operands().isEmpty()) {
            throw new UsageError(
                    arguments.has(HOSTS)
                            ? "--hosts needs at least one host"
                            : "unexpected operand " + arguments.operands().get(0));
        }
        arguments.all(SERVER).forEach(destination -> requireThisServer(context, destination));
        String zone = arguments.has(RULE) ? context.invocation().environment().getOrDefault("PBS_TZID", "") : null;
        if (zone != null && zone.isBlank()) {
            context.writeStderr("pbs_rsub error: a valid PBS_TZID timezone environment variable is required.\n");
            return NextStep.exit(2);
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
                requireLocalJob(context, options.qmove()),
                requireLocalJob(context, arguments.last(JOB).orElse(null)));
        long wait = options.waitSeconds().orElse(request.qmove() == null ? 0 : QMOVE_WAIT_SECONDS);
        if (request.qmove() != null && wait >= 0) {
            throw new CommandFailure(2, "-I <timeout> value must be negative when used with -Wqmove option.");
        }
        return ReservationConfirmationPoller.start(
                context,
                context.server().read(ApiRequest.post(Api.RESERVATIONS, request), ReservationResponse.class),
                wait);
    }

    private static void requireThisServer(CommandContext context, String destination) {
        if (!destination.startsWith("@")) {
            throw new UsageError("illegal -q value: format \"@server\"");
        }
        PbsDestination.requireThisServer(context.server(), destination.substring(1));
    }

    private static @Nullable String requireLocalJob(CommandContext context, @Nullable String id) {
        if (id != null && !PbsDestination.belongsToThisServer(context.server(), id)) {
            throw ErrorCode.UNKNOWN_JOB.about(id);
        }
        return id;
    }
}
